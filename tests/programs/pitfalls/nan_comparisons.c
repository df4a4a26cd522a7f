// With a NaN only != holds: as a value, as a branch, and when the condition is negated. A NaN is true.
#include <stdio.h>

#define SHOW(condition)              \
  do {                               \
    printf(" %d", condition);        \
    if (condition)                   \
      putchar('T');                  \
    else                             \
      putchar('F');                  \
    if (!(condition))                \
      putchar('f');                  \
    else                             \
      putchar('t');                  \
    printf("%d", !(condition));      \
  } while (0)

#define DEFINE_COMPARE(name, type)   \
  static void name(type a, type b) { \
    SHOW(a == b);                    \
    SHOW(a != b);                    \
    SHOW(a < b);                     \
    SHOW(a <= b);                    \
    SHOW(a > b);                     \
    SHOW(a >= b);                    \
    SHOW(a && b);                    \
    SHOW((_Bool)a);                  \
    printf(" %d\n", a ? 1 : 2);      \
  }

DEFINE_COMPARE(compare_floats, float)
DEFINE_COMPARE(compare_doubles, double)
DEFINE_COMPARE(compare_long_doubles, long double)

int main(void) {
  volatile double zero = 0;
  double nan = zero / zero;
  double pairs[][2] = {{nan, 1}, {1, nan}, {nan, nan}, {0, 1}, {1, 0}, {-0.0, 0}};
  for (int i = 0; i < 6; i++) {
    compare_floats(pairs[i][0], pairs[i][1]);
    compare_doubles(pairs[i][0], pairs[i][1]);
    compare_long_doubles(pairs[i][0], pairs[i][1]);
  }
}
