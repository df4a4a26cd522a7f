// A load that is folded into another instruction reads no byte beyond its own: the next page is forbidden.
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define LAST(type) ((type *)end)[-1]

struct three { char a, b, c; };
struct twelve { float x, y, z; };

static int sum_three(struct three s) {
  return s.a + s.b + s.c;
}

static float sum_twelve(struct twelve s) {
  return s.x + s.y + s.z;
}

static void use_last(char *end, int x, double real) {
  LAST(signed char) = -3;
  printf("%d %d %d\n", x + LAST(signed char), (signed char)(x * LAST(signed char)), x ? LAST(signed char) : x);
  LAST(short) = 300;
  printf("%d %d %d\n", (short)(x & LAST(short)), LAST(short) > x, __builtin_popcount(LAST(unsigned short)));
  LAST(int) = 5;
  printf("%ld %d %g\n", (long)x + LAST(int), x << LAST(int), real * LAST(int));
  LAST(float) = -1.5f;
  printf("%g %g %g\n", -LAST(float), fabsf(LAST(float)), real + LAST(float));
  LAST(double) = -2.5;
  printf("%g %g %g\n", -LAST(double), fabs(LAST(double)), copysign(real, LAST(double)));
  LAST(struct three) = (struct three){1, 2, 3};
  printf("%d\n", sum_three(LAST(struct three)));
  LAST(struct twelve) = (struct twelve){1, 2, 4};
  printf("%g\n", sum_twelve(LAST(struct twelve)));
}

int main(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *pages = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0) return 1;
  use_last(pages + page, 7, 0.5);
}
