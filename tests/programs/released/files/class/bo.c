/* Step 1 of Rock-Paper-Scissors. */
#include <stdio.h>
enum { ROCK = 1, PAPER, SCISSORS };

/* Shows the choices. */
void DisplayMenu(void) { puts("1. Rock\n2. Paper\n3. Scissors"); }

/* Asks until the answer is a choice. */
int GetUserChoice(void) {
    int n = 0;
    while (printf("Choice? "), scanf("%d", &n) == 1 && (n < 0 || n > SCISSORS)) puts("That is not a choice.");
    return n;
}

int main(void) {
    const char *names[] = {"nothing", "Rock", "Paper", "Scissors"};
    DisplayMenu();
    printf("You chose %s\n", names[GetUserChoice()]);
    return 0;
}
