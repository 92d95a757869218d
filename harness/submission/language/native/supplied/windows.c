/* Stand-ins for the functions of Windows compilers that beginners use. A program's own definition wins. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define WEAK __attribute__((weak))
#define MOST_FIELDS 16

/* scanf_s takes a buffer's size after each %s, %[ and %c. Here that size becomes the field's width. */
static int scan(const char *text, const char *format, va_list args) {
    char plain[strlen(format) + 12 * MOST_FIELDS + 1], *out = plain;
    void *p[MOST_FIELDS] = {0};
    int fields = 0;
    while (*format) {
        if ((*out++ = *format++) != '%') continue;
        const char *kind = format + strspn(format, "*0123456789hlLjzt"), *end = kind + (*kind != 0);
        if (*kind == '[') {
            end += *end == '^';
            end += *end == ']';
            end += strcspn(end, "]");
            end += *end != 0;
        }
        if (*kind && *kind != '%' && *format != '*' && fields < MOST_FIELDS) {
            p[fields++] = va_arg(args, void *);
            unsigned size = strchr("s[c", *kind) ? va_arg(args, unsigned) : 0;
            if (*kind != 'c' && kind == format && size > 1 && size < 1 << 20) out += sprintf(out, "%u", size - 1);
        }
        while (format < end) *out++ = *format++;
    }
    *out = 0;
#define FIELDS p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11], p[12], p[13], p[14], p[15]
    return text ? sscanf(text, plain, FIELDS) : scanf(plain, FIELDS);
}

#define FORWARD(call) va_list args; va_start(args, format); int result = call; va_end(args); return result;
WEAK int scanf_s(const char *format, ...) { FORWARD(scan(0, format, args)) }
WEAK int sscanf_s(const char *text, const char *format, ...) { FORWARD(scan(text, format, args)) }
WEAK int printf_s(const char *format, ...) { FORWARD(vprintf(format, args)) }

WEAK char *gets_s(char *line, size_t size) {
    if (!fgets(line, size, stdin)) return 0;
    size_t length = strcspn(line, "\n");
    if (!line[length]) for (int c; (c = getchar()) != EOF && c != '\n';) {}
    line[length] = 0;
    return line;
}
WEAK int strcpy_s(char *to, size_t size, const char *from) { return snprintf(to, size, "%s", from) >= (int)size; }
WEAK int strcat_s(char *to, size_t size, const char *from) { return strcpy_s(to + strlen(to), size - strlen(to), from); }
WEAK int _stricmp(const char *a, const char *b) { return strcasecmp(a, b); }

/* As on Windows, a key comes from the terminal, past stdin's buffer. A line of one character is one key
   press. In any other line, Enter is a key too. */
static int key(void) {
    static unsigned char line[256];
    static int at, length;
    if (at == length) {
        fflush(stdout);
        at = 0, length = read(0, line, sizeof line);
        if (length <= 0) return length = 0, EOF;
        if (length == 2 && line[1] == '\n') length = 1;
    }
    int c = line[at++];
    return c == '\n' ? '\r' : c;
}
/* Typed input is no part of a transcript, so the forms that echo print nothing either. */
WEAK int getch(void) { return key(); }
WEAK int _getch(void) { return key(); }
WEAK int getche(void) { return key(); }
WEAK int _getche(void) { return key(); }

WEAK void clrscr(void) {}
WEAK void Sleep(unsigned milliseconds) { usleep(milliseconds * 1000); }
WEAK int Beep(unsigned pitch, unsigned milliseconds) { return 1; }
WEAK int SetConsoleOutputCP(unsigned page) { return 1; }
WEAK int SetConsoleCP(unsigned page) { return 1; }
