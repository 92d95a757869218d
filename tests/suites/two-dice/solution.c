/* Two dice: each line bets on their sum. A right bet wins 10 chips, a wrong one loses 1, and 0 stops. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int roll(void) { return rand() % 6 + 1; }

int main(void)
{
    int bet, chips = 50;

    srand(time(NULL));
    while (printf("Bet: "), scanf("%d", &bet) == 1 && bet != 0) {
        int first = roll();
        int second = roll();

        chips += first + second == bet ? 10 : -1;
        printf("The dice show %d and %d.\nChips: %d\n", first, second, chips);
    }
    return 0;
}
