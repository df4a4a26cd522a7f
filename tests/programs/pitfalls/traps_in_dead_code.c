// The compiler must not carry out an undefined operation that the program never reaches.
#include <limits.h>
#include <stdio.h>

static long long never(int which) {
  switch (which) {
    case 1: return INT_MIN / -1;
    case 2: return INT_MIN % -1;
    case 3: return LLONG_MIN / -1;
    case 4: return LLONG_MIN % -1;
    case 5: return 1 / 0;
    case 6: return 1u % 0;
    case 7: return which / 0;
    case 8: return 1 << 200;
    case 9: return which >> -1;
    case 10: return (int)1e100;
    default: return 42;
  }
}

#if 0 && 1 / 0 || 1 ? 0 : 1 % 0
#error the division is not evaluated
#endif

int main(void) {
  static int chosen = 1 ? 7 : 1 / 0;
  printf("%lld %d %d\n", never(0), chosen, 0 && 1 / 0);
}
