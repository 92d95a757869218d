/* A right game of two dice, with its own words and its own way to draw. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int sum, purse = 50;

    srand(time(NULL) * 7);
    while (puts("Which sum (2-12)?"), scanf("%d", &sum) == 1 && sum) {
        int both = rand() % 36, red = both / 6 + 1, blue = both % 6 + 1;

        purse += red + blue == sum ? 10 : -1;
        printf("red %d, blue %d, together %d. You have %d left\n", red, blue, red + blue, purse);
    }
    return 0;
}
