/* Old C throughout: implicit int, old-style parameters and no prototypes. It keeps every source rule. */
#include <stdio.h>

static is_valid_seed(text, length)
char *text;
int length;
{
    return length < 6 && text[0] != '0';
}

is_valid_name(name) char name[]; { return strlen(name) < 8; };

int
throw_ball(net)
    register net;
{
    return rand() % (net + 17);
}

calculate_net_height(feet, inches) { return feet * 12 + inches; }

main()
{
    char line[80];
    static games;
    if (!gets(line) || !is_valid_seed(line, 1) || !is_valid_name(line))
        exit(1);
    game_logic();
    return;
}

game_logic()
{
    throw_ball(calculate_net_height(3, 3));
}
