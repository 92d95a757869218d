/* Reads with scanf, repeats the sum behind each total, and gives the
   statistics as wins and losses. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int is_valid_name(char n[]) {
  if (strlen(n) > 7) return 0;
  for (unsigned i = 0; i < strlen(n); i++)
    if (!(n[i] == ' ' || (n[i] > 64 && n[i] < 91) || (n[i] > 96 && n[i] < 123))) return 0;
  return 1;
}
int is_valid_seed(char s[]) {
  for (unsigned i = 0; i < strlen(s); i++)
    if (s[i] < 48 || s[i] > 57) return 0;
  return strlen(s) < 6 && atoi(s) >= 1;
}
int calculate_net_height(char s[]) {
  int f, i, end = 0;
  sscanf(s, "%d %*1[fF] %*1[tT] %d %*1[iI] %*1[nN]%n", &f, &i, &end);
  return end && !s[end] && f > 0 && f < 100 && i > 0 && i < 100 ? f * 12 + i : 0;
}
int throw_ball(int net) {
  int h = rand() % (net + 17);
  printf("h=%d\n", h);
  return h;
}
int add(int total, int by) {
  printf("%d%+d=%d\n", total, by, total + by);
  return total + by;
}
int game_logic(int net) {
  int p = 75, c = 75, b, h;
  char y;
  while (p > 0 && c > 0) {
    printf("bet: ");
    if (scanf("%d", &b) != 1) { getchar(); continue; }
    if (b < 1 || b > 11 || b > p) continue;
    h = throw_ball(net);
    if (h > net) p = add(p, -b);
    else if (h + h >= net) p = add(p, 2);
    else {
      printf("again: ");
      scanf(" %c", &y);
      if (y == 'N') p = add(p, b);
      else p = add(p, throw_ball(net) > net ? -b : 4);
    }
    if (p > 0) {
      h = throw_ball(net);
      if (h > net) c = add(c, -9);
      else if (h + h >= net) c = add(c, 4);
      else c = add(c, throw_ball(net) > net ? -7 : 6);
    }
  }
  return p <= 0;
}
int main() {
  char s[99], y = 'Y';
  int net, won = 0, lost = 0;
  printf("hi, name: ");
  while (scanf(" %98[^\n]", s) == 1 && !is_valid_name(s)) printf("bad name: ");
  printf("seed: ");
  while (scanf(" %98[^\n]", s) == 1 && !is_valid_seed(s)) printf("bad seed: ");
  srand(atoi(s));
  printf("net: ");
  while (scanf(" %98[^\n]", s) == 1 && !(net = calculate_net_height(s))) printf("bad net: ");
  printf("%d\n", net);
  while (y == 'Y') {
    if (game_logic(net)) won++; else lost++;
    if (won == 4 || lost == 4) break;
    printf("more: ");
    scanf(" %c", &y);
  }
  printf("You won %d and lost %d.\n", won, lost);
}
