/* A plain game whose every result is printed by one macro, REPORT, so that a
   test can put any wording in its place. */
#include <stdio.h>

enum { ROCK = 1, PAPER, SCISSORS };

#define REPORT printf("%s vs %s\n%s\n", name[u], name[c], w == 0 ? "You win" : w == 1 ? "You lose" : "Tie")

/* Prints the choices. */
void DisplayMenu(void) { puts("Rock(1) Paper(2) Scissors(3)"); }

/* Returns a number from low to high. */
int GetUserChoice(int low, int high)
{
    int n = -1;
    printf("? ");
    while (scanf("%d", &n) == 1 && (n < low || n > high)) printf("Out of range. ? ");
    return n;
}

/* Returns 0 for the user, 1 for the computer and 2 for a tie. */
int DetermineWinner(int u, int c) { return u == c ? 2 : u == c % 3 + 1 ? 0 : 1; }

/* Returns 1 to go on and 0 to stop. */
int GetYesOrNo(void) { puts("Try again (1/0)"); return GetUserChoice(0, 1); }

int main(void)
{
    const char *name[] = { "", "Rock", "Paper", "Scissors" };
    int u, c = ROCK, w, score[3] = { 0, 0, 0 };
    do {
        DisplayMenu();
        u = GetUserChoice(ROCK, SCISSORS);
        w = DetermineWinner(u, c);
        score[w]++;
        REPORT;
        c = u % 3 + 1;
    } while (GetYesOrNo());
    return 0;
}
