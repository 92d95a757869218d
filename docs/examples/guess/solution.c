/* Guess the number: draws a secret from 1 to 100, and gives a hint for each guess until one is right. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int secret, guess;

    srand(time(NULL));
    secret = rand() % 100 + 1;
    while (printf("Your guess: "), scanf("%d", &guess) == 1) {
        if (guess == secret) {
            puts("Correct!");
            break;
        }
        puts(guess < secret ? "Too low." : "Too high.");
    }
    return 0;
}
