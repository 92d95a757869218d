/* The functions of roberts.h, which is put before this text. A program's own definition wins. */
#include <ctype.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

#define WEAK __attribute__((weak))

WEAK void Error(string format, ...) {
    va_list args;
    va_start(args, format);
    fflush(stdout);
    fputs("Error: ", stderr), vfprintf(stderr, format, args), fputs("\n", stderr);
    exit(1);
}
WEAK void *GetBlock(size_t size) {
    void *block = calloc(1, size + 1);
    if (!block) Error("No memory available");
    return block;
}
WEAK void FreeBlock(void *block) { free(block); }

WEAK string ReadLine(FILE *file) {
    string line = NULL;
    size_t room = 0, length = 0;
    for (int c; (c = getc(file)) != EOF || line;) {
        if (length + 1 >= room) line = realloc(line, room += 128);
        line[length] = 0;
        if (c == EOF || c == '\n') break;
        line[length++] = c;
    }
    return line;
}
WEAK string GetLine(void) { return ReadLine(stdin); }

/* Reads lines until one holds a number and nothing else. */
static void get_number(const char *format, void *number, const char *kind) {
    for (char extra;; fputs("Retry: ", stdout)) {
        string line = ReadLine(stdin);
        if (!line) Error("The input has ended");
        int found = sscanf(line, format, number, &extra);
        free(line);
        if (found == 1) return;
        printf("Please enter %s\n", kind);
    }
}
WEAK int GetInteger(void) { int number; return get_number("%d %c", &number, "an integer"), number; }
WEAK long GetLong(void) { long number; return get_number("%ld %c", &number, "an integer"), number; }
WEAK double GetReal(void) { double number; return get_number("%lf %c", &number, "a real number"), number; }

static string printed(const char *format, ...) {
    va_list args, again;
    va_start(args, format), va_copy(again, args);
    string text = GetBlock(vsnprintf(NULL, 0, format, args));
    vsprintf(text, format, again);
    va_end(args), va_end(again);
    return text;
}
static string converted(string text, int convert(int)) {
    text = printed("%s", text);
    for (string at = text; *at; at++) *at = convert((unsigned char)*at);
    return text;
}
WEAK string Concat(string first, string second) { return printed("%s%s", first, second); }
WEAK string CharToString(char letter) { return printed("%c", letter); }
WEAK string CopyString(string text) { return printed("%s", text); }
WEAK string IntegerToString(int number) { return printed("%d", number); }
WEAK string RealToString(double number) { return printed("%G", number); }
WEAK string ConvertToLowerCase(string text) { return converted(text, tolower); }
WEAK string ConvertToUpperCase(string text) { return converted(text, toupper); }
WEAK int StringLength(string text) { return strlen(text); }
WEAK bool StringEqual(string first, string second) { return strcmp(first, second) == 0; }
WEAK int StringCompare(string first, string second) { return strcmp(first, second); }
WEAK char IthChar(string text, int index) {
    if (index < 0 || index > (int)strlen(text)) Error("IthChar: the index is outside the string");
    return text[index];
}
WEAK string SubString(string text, int first, int last) {
    if (first < 0) first = 0;
    return printed("%.*s", last < first ? 0 : last - first + 1, first > (int)strlen(text) ? "" : text + first);
}
WEAK int FindString(string part, string text, int start) {
    string found = start > (int)strlen(text) ? NULL : strstr(text + (start < 0 ? 0 : start), part);
    return found ? found - text : -1;
}
WEAK int FindChar(char letter, string text, int start) { return FindString((char[]){letter, 0}, text, start); }
WEAK int StringToInteger(string text) {
    int number;
    if (sscanf(text, "%d %c", &number, &(char){0}) != 1) Error("StringToInteger: %s is not a whole number", text);
    return number;
}
WEAK double StringToReal(string text) {
    double number;
    if (sscanf(text, "%lf %c", &number, &(char){0}) != 1) Error("StringToReal: %s is not a number", text);
    return number;
}

static double fraction(void) { return rand() / (RAND_MAX + 1.0); }
WEAK void Randomize(void) { srand(time(NULL)); }
WEAK int RandomInteger(int low, int high) { return low + (int)(fraction() * (high - low + 1.0)); }
WEAK double RandomReal(double low, double high) { return low + fraction() * (high - low); }
WEAK bool RandomChance(double chance) { return fraction() < chance; }
