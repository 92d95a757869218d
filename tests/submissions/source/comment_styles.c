#include <stdio.h>
#include <stdarg.h>
#include <stdbool.h>
#include <assert.h>

/* Homework 4: each function has its comment in another place. It keeps every source rule. */

#define PAPER (ROCK + 1)
#define ROCK 0x1

void DisplayMenu(void);
// Prints the menu.
int GetUserChoice(int low,
                  int high);
// Reads a number from low to high.

bool is_tie(int a, int b); /* True for two of the same. */

int sum(int count, ...) // Adds up its arguments.
{
    va_list all;
    int total = 0;
    va_start(all, count);
    while (count--) total += va_arg(all, int);
    va_end(all);
    return total;
}

void DisplayMenu(void) { puts("1 Rock 2 Paper 3 Scissors"); }

int GetUserChoice(int low, int high) { int n = low; scanf("%d", &n); return n > high ? high : n; }

bool is_tie(int a, int b) { return a == b; }

int DetermineWinner(int user, int computer)
{

    // 0 for the user, 1 for the computer, 2 for a tie.
    return is_tie(user, computer) ? 2 : (user - computer + 3) % 3 != 1;
}

/*********************
 * Reads 0 or 1.
 *********************/
//--------------------

static
int
read_bit(void)
{
    return GetUserChoice(0, 1);
}

int GetYesOrNo(void)
/* Returns 1 for yes and 0 for no. */
{
    return read_bit();
}

int main(void)
{
    int const SCISSORS = PAPER + 1;
    do {
        DisplayMenu();
        assert(DetermineWinner(GetUserChoice(ROCK, SCISSORS), sum(1, ROCK)) < 3);
    } while (GetYesOrNo());
}
