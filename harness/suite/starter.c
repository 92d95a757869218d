/* An example, to be replaced by your own model solution. */
#include <stdio.h>

int main(void)
{
    double fahrenheit;

    printf("Fahrenheit: ");
    if (scanf("%lf", &fahrenheit) != 1)
        return 1;
    printf("That is %.1f Celsius\n", (fahrenheit - 32) * 5 / 9);
    return 0;
}
