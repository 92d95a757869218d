/* Built with a reference in the place of the C library's generator. It takes its draws from a file, and notes
   each draw and seed in the output. */
#include <stdio.h>
#include <stdlib.h>

static int draw(const char *caller)
{
    static FILE *given;
    static unsigned long state;
    unsigned long raw;
    if (!given && (!(given = fopen(".draws", "r")) || fscanf(given, "%lu", &state) != 1))
        abort();
    /* Past the end of the file, a draw follows from the first number there and its own position. */
    state = (state + 0x9e3779b9UL) & 0xffffffffUL;
    if (fscanf(given, "%lu", &raw) != 1) {
        raw = ((state ^ state >> 16) * 0x85ebca6bUL) & 0xffffffffUL;
        raw = ((raw ^ raw >> 13) * 0xc2b2ae35UL) & 0xffffffffUL;
        raw = (raw ^ raw >> 16) >> 1;
    }
    printf("\036%ld %lu 0\037", (long)(caller - (const char *)&state), raw);
    return (int)raw;
}

int rand(void) { return draw((const char *)__builtin_return_address(0)); }
long random(void) { return draw((const char *)__builtin_return_address(0)); }
void srand(unsigned seed) { printf("\036seed %u\037", seed); }
void srandom(unsigned seed) { srand(seed); }
