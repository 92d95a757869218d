/* A right card draw, in another language and in its own words. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    char bet[9];

    srand(time(NULL));
    while (scanf("%8s", bet) == 1 && bet[0] != 's') {
        int card = 13 - rand() % 13;

        printf("%s - you drew the %d\n", (card > 7) == (bet[0] == 'h') ? "WIN" : "Bad luck", card);
    }
    return 0;
}
