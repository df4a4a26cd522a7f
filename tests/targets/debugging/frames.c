/* A chain of calls through each kind of frame. The last calls `innermost`. */
#include <stdarg.h>

#define APART __attribute__((noinline))

long innermost(long);
volatile long seed = 3;

APART long variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  long sum = 0;
  while (count-- > 0) sum += va_arg(list, long);
  va_end(list);
  return innermost(sum) + sum;
}

APART long crowded(long x) {
  long a = seed, b = seed, c = seed, d = seed, e = seed, f = seed, g = seed, h = seed, i = seed, j = seed, k = seed;
  double p = seed, q = seed, r = seed, s = seed, t = seed, u = seed, v = seed, w = seed;
  x = variadic(9, a, b, c, d, e, f, g, h, x);
  long whole = ((((((((((x ^ a) * b) ^ c) * d) ^ e) * f) ^ g) * h) ^ i) * j) ^ k;
  return whole + (long)((((((((x + p) * q) + r) * s) + t) * u) + v) * w);
}

APART long leaves_by_jump(long x) {
  long kept = seed;
  if (x > 100) x = innermost(x);
  return crowded(x + kept);
}

APART long opens_late(long x) {
  if (x == 0) return 1;
  if (x == 1) return seed;
  long kept = seed;
  if (x == 2) return innermost(-1) + kept;
  return leaves_by_jump(x) * kept;
}

APART long large(long x) {
  volatile char room[70001];
  room[x] = 1;
  return opens_late(x - 5) + opens_late(x - 4) + opens_late(x - 3) + opens_late(x) + room[x];
}

APART long over_aligned(long x) {
  _Alignas(256) volatile char room[8];
  room[x] = 1;
  return large(x) + room[x];
}

APART long dynamic(long x) {
  volatile long room[x];
  for (long at = 0; at < x; ++at) room[at] = at;
  return over_aligned(x) + room[1];
}

#define TEN(statement) statement statement statement statement statement statement statement statement statement statement

/* Its branches are too far for their short forms. */
long outermost(long x) {
  if (x < 0) {
    TEN(TEN(TEN(seed = x;)))
    return innermost(x);
  }
  return dynamic(x) + x;
}
