/* A correct solution of rainfall, in its own words and order. Of equally wet days it names the last. */
#include <stdio.h>

int main(void)
{
    float mm, sum = 0, best = 0;
    int line = 0, count = 0, best_line = 0;

    printf("Enter the rain for each day, then Ctrl-D\n");
    while (scanf("%f", &mm) == 1) {
        line++;
        if (mm < 0)
            continue;
        count++;
        sum += mm;
        if (mm >= best) {
            best = mm;
            best_line = line;
        }
    }
    if (count == 0) {
        fprintf(stderr, "Nothing to work with!\n");
        return 1;
    }
    printf("Most rain fell on day %d\n", best_line);
    printf("average = %.3f, sum = %.2f\n", sum / count, sum);
    printf("%s\n", sum / count < 5 ? "A dry spell" : "Rainy times");
    return 0;
}
