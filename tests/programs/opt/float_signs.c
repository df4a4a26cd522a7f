// Negation and magnitude change only the sign, even of a NaN; and no rewrite loses the sign of a zero.
int printf(const char*, ...);

#define APART __attribute__((noinline))

#define SIGNS(name, type, magnitude)                                                                           \
  __attribute__((always_inline)) static inline void name(type x) {                                             \
    const type exact[] = {-x, magnitude(x), -magnitude(x), magnitude(-x), -(-x)};                              \
    const type rounded[] = {x + 0, x - 0, 0 - x, x * 0, x * -1, x - x, x < 0 ? -x : x, x / 2};                 \
    for (int i = 0; i < 5; ++i) printf("%c", __builtin_signbit(exact[i]) ? '-' : '+');                         \
    for (int i = 0; i < 8; ++i) rounded[i] != rounded[i] ? printf(" nan") : printf(" %g", (double)rounded[i]); \
    printf(" %d %d\n", x == x, !(x < 0) == (x >= 0));                                                          \
  }                                                                                                            \
  APART static void name##_apart(type x) {                                                                     \
    name(x);                                                                                                   \
  }

SIGNS(floats, float, __builtin_fabsf)
SIGNS(doubles, double, __builtin_fabs)

#define BOTH_WAYS(x) (floats(x), floats_apart(x), doubles(x), doubles_apart(x))

int main(void) {
  BOTH_WAYS(0.0F);
  BOTH_WAYS(-0.0F);
  BOTH_WAYS(-1.5F);
  BOTH_WAYS(__builtin_inff());
  floats_apart(__builtin_nanf(""));
  floats(-__builtin_nanf(""));
  doubles_apart(-__builtin_nan(""));
  doubles(__builtin_nan(""));
  return 0;
}
