#include "digest.h"

static unsigned __int128 samples[] = {0,           1,       -1,          2,       -128,     127,     BIT(31),
                                      BIT(32) - 1, BIT(63), BIT(63) - 1, BIT(64), BIT(127), -BIT(63)};

#define CHECK(A, B, Result)                                   \
  {                                                           \
    Result result;                                            \
    mix(__builtin_add_overflow((A)a, (B)b, &result)), mix(result); \
    mix(__builtin_sub_overflow((A)a, (B)b, &result)), mix(result); \
    mix(__builtin_mul_overflow((A)a, (B)b, &result)), mix(result); \
  }
#define RESULTS(A, B) \
  CHECK(A, B, signed char) CHECK(A, B, unsigned) CHECK(A, B, long) CHECK(A, B, unsigned long) CHECK(A, B, __int128)

static void check(unsigned __int128 a, unsigned __int128 b) {
  RESULTS(int, int)
  RESULTS(unsigned, unsigned)
  RESULTS(long, unsigned long)
  RESULTS(unsigned long, int)
  RESULTS(unsigned __int128, __int128)
  struct {
    int narrow : 5;
    unsigned long wide : 33;
  } fields = {0};
  mix(__builtin_add_overflow_p((int)a, (long)b, fields.narrow));
  mix(__builtin_mul_overflow_p((unsigned)a, (int)b, fields.wide));
  int product;
  unsigned long long difference;
  mix(__builtin_smul_overflow(a, b, &product)), mix(product);
  mix(__builtin_usubll_overflow(a, b, &difference)), mix(difference);
}

_Static_assert(__builtin_mul_overflow_p(1 << 16, 1 << 15, 0) && !__builtin_sub_overflow_p(0U, 1, 0), "constant");

int main(void) {
  for (int i = 0; i < COUNT(samples); i++) {
    for (int j = 0; j < COUNT(samples); j++) check(samples[i], samples[j]);
    report("overflow");
  }
}
