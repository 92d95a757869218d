/* Makes a solution stop at the end of its input, which piped cases need and few students' programs do. */
#include <stdio.h>
#include <stdlib.h>

#define OR_STOP(call) ({ __auto_type result_ = call; if (feof(stdin)) exit(0); result_; })
#define getchar() OR_STOP(getchar())
#define scanf(...) OR_STOP(scanf(__VA_ARGS__))
#define fgets(...) OR_STOP(fgets(__VA_ARGS__))
