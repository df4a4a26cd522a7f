// A callee changes its own copy of a large struct, never the caller's.
#include <stdio.h>

struct large { long values[40]; };

static struct large global;

static long change(struct large first, struct large second) {
  first.values[0] += 1;
  global.values[39] = -1;
  return first.values[0] * 100 + second.values[0] * 10 + second.values[39];
}

static struct large reversed(struct large from) {
  struct large to;
  for (int i = 0; i < 40; i++) to.values[i] = from.values[39 - i];
  return to;
}

int main(void) {
  global.values[0] = 3;
  global.values[39] = 7;
  long seen = change(global, global);
  printf("%ld %ld\n", seen, global.values[0]);
  global = reversed(global);
  printf("%ld %ld\n", global.values[0], global.values[39]);
}
