// More values are live than there are registers, across calls and with shared subexpressions.
#include <stdio.h>

#define EACH(action)                                                                                      \
  action(1) action(2) action(3) action(4) action(5) action(6) action(7) action(8) action(9) action(10)    \
  action(11) action(12) action(13) action(14) action(15) action(16) action(17) action(18) action(19)      \
  action(20) action(21) action(22) action(23) action(24) action(25) action(26) action(27) action(28)      \
  action(29) action(30) action(31) action(32) action(33) action(34)

#define DECLARE(n) unsigned whole##n = seed * n; double real##n = seed + n; long double extended##n = n;
#define MIX(n) shared = whole##n += (shared >> n % 7) + shared / (whole##n | 1); real##n += shared % 8; \
  extended##n += real##n;
#define OPEN(n) (whole##n * 3 + seed) ^ (
#define OPEN_REAL(n) (real##n + extended##n) - (
#define CLOSE(n) )

static unsigned identity(unsigned value) {
  return value;
}

static void crowd(unsigned seed) {
  EACH(DECLARE)
  unsigned shared = seed;
  for (int round = 0; round < 3; round++) {
    EACH(MIX)
    shared = identity(shared);
  }
  printf("%u %Lg\n", EACH(OPEN) identity(shared) EACH(CLOSE), EACH(OPEN_REAL) identity(1) EACH(CLOSE));
}

int main(void) {
  crowd(3);
  crowd(1000);
}
