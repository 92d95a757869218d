/* Everything that looks like a fault here is none. It keeps every source rule.
#include <ctype.h>
int total;
*/
#include "stdio.h"
#  include <stdlib.h> // #include <math.h>
#include <String.h>
#if 0
#include <time.h>
int unused; it isn't C
#endif
#ifdef _WIN32
#include <windows.h>
HANDLE console;
#endif
#line 500 "elsewhere.c"

#define BEGIN {
#define END }
#define CHECKER(what) is_valid_##what
#define DEFINE(name, test) int CHECKER(name)(const char *s) { return test; }
#define UNTIL(done) while (!(done))
#pragma pack(1)

typedef int number;
typedef int action(int);
typedef int (*checker)(const char *);
struct player { int points; char name[8]; };
enum { START = 75 };
struct player;
extern int never_defined;
action throw_ball;
int (calculate_net_height)(void), game_logic();
struct player *find(struct player *all) { return all; }
_Static_assert(START > 0, "int start;");

DEFINE(seed, strlen(s) < 6)
DEFINE(name, strlen(s) < 8)

static inline signed int half(int n) { return n / 2; }
__attribute__((noinline)) number throw_ball(int net) BEGIN return rand() % (half(net) + 17); END
int (calculate_net_height)(void) { return 39; }

int game_logic()
{
    static int games = 0;
    int (*steps[])(int) = { &throw_ball };
    switch (games) { case 1 ... 3: return 0; }
    puts("\nint global;\n#include <math.h>");
    return steps[0](calculate_net_height()) + games++;
}

static int ask(checker valid)
{
    char line[80] = "";
    UNTIL(!fgets(line, sizeof line, stdin) || (*valid)(line)) puts("Again");
    return atoi(line);
}

int main(void)
{
    ask(CHECKER(name));
    srand(ask(CHECKER(seed)));
    game_logic();
    return EXIT_SUCCESS;
}
