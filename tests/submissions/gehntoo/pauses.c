/* Waits for Enter between turns, gives both totals only once a round, writes
   small numbers as words, and scales rand() to the range. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void line(char *s) { if (!fgets(s, 80, stdin)) exit(0); s[strcspn(s, "\n")] = 0; }
void wait_for(const char *why) { char s[80]; printf("%s", why); line(s); }

int is_valid_name(char *s) {
    size_t n = strlen(s);
    return n >= 1 && n <= 7 && strspn(s, " abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") == n;
}
int is_valid_seed(char *s) { return strlen(s) <= 5 && strspn(s, "0123456789") == strlen(s) && atoi(s) > 0; }
int calculate_net_height(char *s) {
    char t[80], rest[80];
    int n = 0, ft, in;
    for (; *s; s++) if (*s != ' ') t[n++] = *s >= 'A' && *s <= 'Z' ? *s + 32 : *s;
    t[n] = 0;
    if (sscanf(t, "%dft%d%s", &ft, &in, rest) != 3 || strcmp(rest, "in")) return 0;
    return ft >= 1 && ft <= 99 && in >= 1 && in <= 99 ? ft * 12 + in : 0;
}
int throw_ball(int net) { return (int)(rand() / (RAND_MAX + 1.0) * (net + 17)); }

int game_logic(char *name, int net) {
    int mine = 75, its = 75, bet, first, second;
    char s[80];
    for (;;) {
        for (;;) {
            printf("Stake: ");
            line(s);
            bet = atoi(s);
            if (bet >= 1 && bet <= 11 && bet <= mine) break;
            puts("You can't stake that.");
        }
        first = throw_ball(net);
        if (first > net) {
            printf("%d inches. Take off %d.\n", first, bet);
            mine -= bet;
        } else if (2 * first >= net) {
            printf("%d inches. That costs two points.\n", first);
            mine += 2;
        } else {
            printf("That was feeble. Another go? ");
            line(s);
            if (s[0] == 'Y') {
                second = throw_ball(net);
                printf("First %d, then %d inches. ", first, second);
                if (second > net) { printf("Take off %d.\n", bet); mine -= bet; }
                else { puts("That costs four points."); mine += 4; }
            } else {
                printf("It was %d inches. Put on %d.\n", first, bet);
                mine += bet;
            }
        }
        if (mine > 0) {
            wait_for("Press ENTER to let the machine throw...");
            first = throw_ball(net);
            printf("The machine: %d inches", first);
            if (first > net) { puts(", nine off."); its -= 9; }
            else if (2 * first >= net) { puts(", four on."); its += 4; }
            else {
                second = throw_ball(net);
                printf(", then %d", second);
                if (second > net) { puts(", seven off."); its -= 7; }
                else { puts(", six on."); its += 6; }
            }
        }
        printf("%s %d - %d machine\n", name, mine, its < 0 ? 0 : its);
        if (mine <= 0 || its <= 0) return mine > 0;
    }
}

int main(void) {
    char name[80], s[80];
    int net, wins[2] = {0, 0}, winner;
    puts("*** THE OLD BALL GAME ***");
    wait_for("Ready? ");
    printf("Type your name and press Enter: ");
    for (line(name); !is_valid_name(name); line(name)) printf("That won't do. Name: ");
    printf("Seed: ");
    for (line(s); !is_valid_seed(s); line(s)) printf("That won't do. Seed: ");
    srand(atoi(s));
    printf("Net: ");
    for (line(s); !(net = calculate_net_height(s)); line(s)) printf("That won't do. Net: ");
    printf("So %d inches.\n", net);
    do {
        winner = game_logic(name, net);
        wins[winner]++;
        printf("Over! Once more? ");
        line(s);
    } while (s[0] == 'Y' && wins[winner] < 3);
    printf("\n%-10s%-10s\n%-10d%-10d\n", name, "Machine", wins[0], wins[1]);
    getchar();
    return 0;
}
