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
  printf("%d %d %d %d %d %d %d %a %a %a %a %zu\n", P##_MANT_DIG, P##_DIG, P##_DECIMAL_DIG, P##_MIN_EXP, \
         P##_MAX_EXP, P##_MIN_10_EXP, P##_MAX_10_EXP, (double)P##_MAX, (double)P##_MIN,        \
         (double)P##_EPSILON, (double)P##_TRUE_MIN, sizeof P##_MAX)

#define SAME_TYPE(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))

struct padded {
  bool flag;
  alignas(16) char bytes[3];
};

noreturn void never_returns(void);

int main(void) {
  SHOW_FLOAT(FLT);
  SHOW_FLOAT(DBL);
  volatile long double one = 1, tiny = LDBL_TRUE_MIN, huge = LDBL_MAX;
  printf("%d %d %d %d %d\n", one + LDBL_EPSILON > one, one + LDBL_EPSILON / 2 == one, tiny / 2 == 0,
         tiny / LDBL_EPSILON == LDBL_MIN, huge + huge * LDBL_EPSILON == huge * 2);
  printf("%d %d %d %d %d %u %lld %llu\n", CHAR_MIN == ((char)-1 < 0 ? -128 : 0), UCHAR_MAX, SHRT_MIN, USHRT_MAX,
         INT_MIN, UINT_MAX, LLONG_MIN, ULLONG_MAX);
  printf("%d %d\n", ULONG_MAX == ~0UL, LONG_MIN == -(long)(~0UL >> 1) - 1);
  printf("%d %d %d %d\n", MB_LEN_MAX, PATH_MAX, (WCHAR_MIN < 0) == ((wchar_t)-1 < 0), SAME_TYPE(USHRT_MAX, int));
  printf("%d %d %d %d %d\n", SAME_TYPE(size_t, sizeof 0), SAME_TYPE(wchar_t, L'a'),
         SAME_TYPE(int64_t, __INT64_TYPE__), SAME_TYPE(int_fast16_t, __INT_FAST16_TYPE__),
         SAME_TYPE(uintptr_t, __UINTPTR_TYPE__));
  printf("%zu %d %d\n", offsetof(struct padded, bytes), alignof(max_align_t) >= alignof(long double),
         true and not false);
  printf("%zu %zu %d %g %g\n", sizeof sqrt(1.0f), sizeof pow(2, 1.0f), sizeof fmax(1.0f, 1.0L) == sizeof 1.0L,
         pow(2, 10),
         fabs(-2.5f));
}
