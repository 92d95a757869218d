/* The interface of the library of Eric Roberts's "The Art and Science of C": genlib.h, simpio.h, strlib.h and
   random.h. This text stands in for each of the four. */
#ifndef HARNESS_ROBERTS_H
#define HARNESS_ROBERTS_H
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#if !defined __cplusplus && !defined bool && !(__STDC_VERSION__ >= 202311L)
typedef int bool;
#endif
#ifndef TRUE
#define FALSE 0
#define TRUE 1
#endif
typedef char *string;
typedef FILE *stream;

#define repeat for (;;)
#define New(type) ((type)GetBlock(sizeof *(type)NULL))
#define NewArray(count, type) ((type *)GetBlock((count) * sizeof(type)))

#ifdef __cplusplus
extern "C" {
#endif
void *GetBlock(size_t size);
void FreeBlock(void *block);
void Error(string format, ...);

int GetInteger(void);
long GetLong(void);
double GetReal(void);
string GetLine(void);
string ReadLine(FILE *file);

string Concat(string first, string second);
char IthChar(string text, int index);
string SubString(string text, int first, int last);
string CharToString(char letter);
int StringLength(string text);
string CopyString(string text);
bool StringEqual(string first, string second);
int StringCompare(string first, string second);
int FindChar(char letter, string text, int start);
int FindString(string part, string text, int start);
string ConvertToLowerCase(string text);
string ConvertToUpperCase(string text);
string IntegerToString(int number);
int StringToInteger(string text);
string RealToString(double number);
double StringToReal(string text);

void Randomize(void);
int RandomInteger(int low, int high);
double RandomReal(double low, double high);
bool RandomChance(double chance);
#ifdef __cplusplus
}
#endif
#endif
