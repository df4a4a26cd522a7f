// A loop of one block tests, or leaves behind, the value that its counter had before the update.
#include <stdio.h>

static int count_down(int n) {
  int rounds = 0;
  do rounds++;
  while (n--);
  return rounds * 100 + n;
}

static int last_before(int limit) {
  int next = 1, previous;
  do {
    previous = next;
    next = next * 2;
  } while (previous < limit);
  return previous * 1000 + next;
}

static int rotate(int rounds) {
  int a = 1, b = 2, c = 3;
  while (rounds-- > 0) {
    int first = a;
    a = b, b = c, c = first;
  }
  return a * 100 + b * 10 + c;
}

int main(void) {
  for (int n = 0; n < 4; n++) printf("%d %d %d\n", count_down(n), last_before(n * 5), rotate(n));
}
