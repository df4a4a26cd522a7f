// The headers that come with the compiler, beside those of the C library that ask them for parts.
#include <stdio.h>
#include <wchar.h>

#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdnoreturn.h>
#include <tgmath.h>

#define SHOW_FLOAT(P)                                                                                    \
  printf("%d %d %d %d %d %d %d %La %La %La %La %zu\n", P##_MANT_DIG, P##_DIG, P##_DECIMAL_DIG, P##_MIN_EXP, \
         P##_MAX_EXP, P##_MIN_10_EXP, P##_MAX_10_EXP, (long double)P##_MAX, (long double)P##_MIN,        \
         (long double)P##_EPSILON, (long double)P##_TRUE_MIN, sizeof P##_MAX)

#define SAME_TYPE(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))

struct padded {
  bool flag;
  alignas(16) char bytes[3];
};

noreturn void never_returns(void);

int main(void) {
  SHOW_FLOAT(FLT);
  SHOW_FLOAT(DBL);
  SHOW_FLOAT(LDBL);
  printf("%d %d %d %d %d %u %ld %lu %lld %llu\n", CHAR_MIN, UCHAR_MAX, SHRT_MIN, USHRT_MAX, INT_MIN, UINT_MAX,
         LONG_MIN, ULONG_MAX, LLONG_MIN, ULLONG_MAX);
  printf("%d %d %d %d\n", MB_LEN_MAX, PATH_MAX, WCHAR_MIN, SAME_TYPE(USHRT_MAX, int));
  printf("%d %d %d %d %d\n", SAME_TYPE(size_t, sizeof 0), SAME_TYPE(wchar_t, L'a'),
         SAME_TYPE(int64_t, __INT64_TYPE__), SAME_TYPE(int_fast16_t, __INT_FAST16_TYPE__),
         SAME_TYPE(uintptr_t, __UINTPTR_TYPE__));
  printf("%zu %zu %d\n", offsetof(struct padded, bytes), alignof(max_align_t), true and not false);
  printf("%zu %zu %zu %g %g\n", sizeof sqrt(1.0f), sizeof pow(2, 1.0f), sizeof fmax(1.0f, 1.0L), pow(2, 10),
         fabs(-2.5f));
}
