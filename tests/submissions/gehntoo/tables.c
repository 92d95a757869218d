/* Draws each turn as a table on a cleared screen, keeps heights as decimals,
   and gives the tally after every game, before it asks about another. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { const char *who; double throws[2]; int count, change, total; } Turn;

int ask(const char *what, char *into)
{
    int c, n = 0;
    printf("%s\n>>> ", what);
    while ((c = getchar()) != '\n' && c != EOF)
        if (n < 39) into[n++] = c;
    if (c == EOF) exit(0);
    into[n] = '\0';
    return n;
}

int is_valid_name(const char *s)
{
    int i;
    for (i = 0; s[i]; i++)
        if (s[i] != ' ' && !((s[i] | 32) >= 'a' && (s[i] | 32) <= 'z')) return 0;
    return i > 0 && i < 8;
}

int is_valid_seed(const char *s)
{
    int i;
    for (i = 0; s[i]; i++)
        if (s[i] < '0' || s[i] > '9') return 0;
    return i < 6 && atoi(s) != 0;
}

int calculate_net_height(const char *s)
{
    int part[2] = {0, 0}, stage = 0;
    const char *units = "ftin";
    for (; *s; s++) {
        if (*s == ' ') continue;
        if (*s >= '0' && *s <= '9' && (stage == 0 || stage == 2)) part[stage / 2] = part[stage / 2] * 10 + *s - '0';
        else if (stage < 4 && (*s | 32) == units[stage]) stage++;
        else return -1;
    }
    if (stage < 4 || !part[0] || !part[1] || part[0] > 99 || part[1] > 99) return -1;
    return 12 * part[0] + part[1];
}

int throw_ball(int net) { return rand() % (17 + net); }

void draw(const Turn *t)
{
    int i;
    printf("┌──────────────────────┐\n│ %-20s │\n", t->who);
    for (i = 0; i < t->count; i++) printf("│ throw #%d %9.1f in│\n", i + 1, t->throws[i]);
    printf("│ change %+13d │\n│ total  %13d │\n└──────────────────────┘\n", t->change, t->total);
}

int game_logic(const char *name, int net)
{
    Turn p = {name, {0, 0}, 0, 0, 75}, c = {"Computer", {0, 0}, 0, 0, 75};
    char text[40];
    int bet;
    while (1) {
        ask("BET (1-11)", text);
        while ((bet = atoi(text)) < 1 || bet > 11 || bet > p.total) ask("[!] no such bet", text);
        printf("\033[2J\033[H");
        p.throws[0] = throw_ball(net);
        p.count = 1;
        p.change = p.throws[0] > net ? -bet : 2;
        if (p.throws[0] < net / 2.0) {
            printf("Only %.1f in. ", p.throws[0]);
            ask("RETHROW? (Y/N)", text);
            p.change = bet;
            if (text[0] == 'Y') {
                p.throws[p.count++] = throw_ball(net);
                p.change = p.throws[1] > net ? -bet : 4;
            }
        }
        p.total += p.change;
        draw(&p);
        if (p.total <= 0) return 0;

        c.throws[0] = throw_ball(net);
        c.count = 1;
        c.change = c.throws[0] > net ? -9 : 4;
        if (c.throws[0] < net / 2.0) {
            c.throws[c.count++] = throw_ball(net);
            c.change = c.throws[1] > net ? -7 : 6;
        }
        c.total += c.change;
        draw(&c);
        if (c.total <= 0) return 1;
    }
}

int main(void)
{
    char name[40], text[40];
    int net, games = 0, wins[2] = {0, 0};
    puts("G E H N T O O");
    ask("NAME", name);
    while (!is_valid_name(name)) ask("[!] letters and spaces, seven at most", name);
    ask("SEED", text);
    while (!is_valid_seed(text)) ask("[!] digits, five at most", text);
    srand(atoi(text));
    ask("NET", text);
    while ((net = calculate_net_height(text)) < 0) ask("[!] feet, then inches", text);
    printf("net = %.2f in\n", (double)net);
    while (1) {
        wins[game_logic(name, net)]++;
        printf("TALLY: %d win(s) for %s, %d win(s) for the computer\n", wins[0], name, wins[1]);
        if (++games == 4) break;
        ask("AGAIN? (Y/N)", text);
        if (text[0] != 'Y') break;
    }
    puts("bye");
    return 0;
}
