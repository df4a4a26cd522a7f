// Each built-in function is used on a constant, which folds, and on a variable.
#include <float.h>
#include <math.h>
#include <stdio.h>

#define BOTH(function, value)                                                               \
  do {                                                                                      \
    static const long long folded = __builtin_##function(value);                            \
    volatile __typeof__(value) variable = value;                                            \
    printf("%s(%s) = %llx %llx\n", #function, #value, folded, (long long)__builtin_##function(variable)); \
  } while (0)

#define CLASSIFY(value)                                                                     \
  do {                                                                                      \
    volatile __typeof__(value) x = value;                                                   \
    printf("%s: %d %d %d %d %d %d\n", #value, __builtin_fpclassify(0, 1, 2, 3, 4, x), __builtin_isnan(x), \
           __builtin_isinf_sign(x), __builtin_isfinite(x), __builtin_isnormal(x), !!__builtin_signbit(x)); \
  } while (0)

int main(int argc, char** argv) {
  (void)argv;
  BOTH(clz, 0x100u);
  BOTH(ctzll, 1ull << 40);
  BOTH(popcountll, -2ll);
  BOTH(parity, 7u);
  BOTH(ffs, 0);
  BOTH(ffsll, 1ll << 33);
  BOTH(clrsb, 0);
  BOTH(clrsb, -256);
  BOTH(bswap16, 0x1234);
  BOTH(bswap32, 0x12345678);
  BOTH(bswap64, 0x0123456789abcdefull);

  CLASSIFY(NAN);
  CLASSIFY(-HUGE_VAL);
  CLASSIFY(HUGE_VALL);
  CLASSIFY(FLT_MIN);
  CLASSIFY(DBL_MIN / 2);
  CLASSIFY(-LDBL_MIN);
  CLASSIFY(LDBL_MIN / 2);
  CLASSIFY(-0.0f);

  volatile double nan = NAN, one = 1;
  printf("%d %d %d %d\n", isless(one, 2), islessgreater(one, nan), isunordered(nan, one), isgreaterequal(one, 1.0f));
  printf("%g %Lg %g\n", __builtin_copysign(one, -0.0), __builtin_copysignl(-2, one), __builtin_fabsf(-one));

  char* text = __builtin_alloca(argc + 7);
  __builtin_strcpy(text, "stack");
  __sync_synchronize();
  __builtin_printf("%s %d %g\n", text, (int)__builtin_strlen(text), __builtin_sqrtf(one * 4));
  printf("%d %d %d\n", __builtin_constant_p(1 + 2), __builtin_constant_p(argc), (int)__builtin_expect(argc, 0));
  if (argc < 0) __builtin_unreachable();
  return 0;
}
