/* Guess the number, with a mistake: it draws a new secret for each guess. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int n;

    srand(time(NULL));
    while (scanf("%d", &n) == 1) {
        int secret = 1 + rand() % 100;

        if (n == secret) {
            puts("You got it");
            break;
        }
        printf("%d is too %s\n", n, n > secret ? "high" : "low");
    }
    return 0;
}
