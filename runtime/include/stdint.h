#if __has_include_next(<stdint.h>)
#include_next <stdint.h>
#elif !defined _STDINT_H
/* For a target without a C library. */
#define _STDINT_H

#define __tessera_both_signs(name, NAME) \
  typedef __INT##NAME##_TYPE__ int##name##_t; \
  typedef __UINT##NAME##_TYPE__ uint##name##_t;
__tessera_both_signs(8, 8)
__tessera_both_signs(16, 16)
__tessera_both_signs(32, 32)
__tessera_both_signs(64, 64)
__tessera_both_signs(_least8, _LEAST8)
__tessera_both_signs(_least16, _LEAST16)
__tessera_both_signs(_least32, _LEAST32)
__tessera_both_signs(_least64, _LEAST64)
__tessera_both_signs(_fast8, _FAST8)
__tessera_both_signs(_fast16, _FAST16)
__tessera_both_signs(_fast32, _FAST32)
__tessera_both_signs(_fast64, _FAST64)
__tessera_both_signs(ptr, PTR)
__tessera_both_signs(max, MAX)
#undef __tessera_both_signs

#define INT8_MAX __INT8_MAX__
#define INT8_MIN (-INT8_MAX - 1)
#define UINT8_MAX __UINT8_MAX__
#define INT16_MAX __INT16_MAX__
#define INT16_MIN (-INT16_MAX - 1)
#define UINT16_MAX __UINT16_MAX__
#define INT32_MAX __INT32_MAX__
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX __UINT32_MAX__
#define INT64_MAX __INT64_MAX__
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX __UINT64_MAX__
#define INT_LEAST8_MAX __INT_LEAST8_MAX__
#define INT_LEAST8_MIN (-INT_LEAST8_MAX - 1)
#define UINT_LEAST8_MAX __UINT_LEAST8_MAX__
#define INT_LEAST16_MAX __INT_LEAST16_MAX__
#define INT_LEAST16_MIN (-INT_LEAST16_MAX - 1)
#define UINT_LEAST16_MAX __UINT_LEAST16_MAX__
#define INT_LEAST32_MAX __INT_LEAST32_MAX__
#define INT_LEAST32_MIN (-INT_LEAST32_MAX - 1)
#define UINT_LEAST32_MAX __UINT_LEAST32_MAX__
#define INT_LEAST64_MAX __INT_LEAST64_MAX__
#define INT_LEAST64_MIN (-INT_LEAST64_MAX - 1)
#define UINT_LEAST64_MAX __UINT_LEAST64_MAX__
#define INT_FAST8_MAX __INT_FAST8_MAX__
#define INT_FAST8_MIN (-INT_FAST8_MAX - 1)
#define UINT_FAST8_MAX __UINT_FAST8_MAX__
#define INT_FAST16_MAX __INT_FAST16_MAX__
#define INT_FAST16_MIN (-INT_FAST16_MAX - 1)
#define UINT_FAST16_MAX __UINT_FAST16_MAX__
#define INT_FAST32_MAX __INT_FAST32_MAX__
#define INT_FAST32_MIN (-INT_FAST32_MAX - 1)
#define UINT_FAST32_MAX __UINT_FAST32_MAX__
#define INT_FAST64_MAX __INT_FAST64_MAX__
#define INT_FAST64_MIN (-INT_FAST64_MAX - 1)
#define UINT_FAST64_MAX __UINT_FAST64_MAX__
#define INTPTR_MAX __INTPTR_MAX__
#define INTPTR_MIN (-INTPTR_MAX - 1)
#define UINTPTR_MAX __UINTPTR_MAX__
#define INTMAX_MAX __INTMAX_MAX__
#define INTMAX_MIN (-INTMAX_MAX - 1)
#define UINTMAX_MAX __UINTMAX_MAX__

#define PTRDIFF_MAX __PTRDIFF_MAX__
#define PTRDIFF_MIN (-PTRDIFF_MAX - 1)
#define SIG_ATOMIC_MAX __SIG_ATOMIC_MAX__
#define SIG_ATOMIC_MIN (-SIG_ATOMIC_MAX - 1)
#define SIZE_MAX __SIZE_MAX__
#define WCHAR_MAX __WCHAR_MAX__
#define WCHAR_MIN __WCHAR_MIN__
#define WINT_MAX __WINT_MAX__
#define WINT_MIN 0U

/* The product gives the constant the type of the limit, also in an #if. */
#define INT8_C(value) ((value) + 0 * INT8_MAX)
#define UINT8_C(value) ((value) + 0 * UINT8_MAX)
#define INT16_C(value) ((value) + 0 * INT16_MAX)
#define UINT16_C(value) ((value) + 0 * UINT16_MAX)
#define INT32_C(value) ((value) + 0 * INT32_MAX)
#define UINT32_C(value) ((value) + 0 * UINT32_MAX)
#define INT64_C(value) ((value) + 0 * INT64_MAX)
#define UINT64_C(value) ((value) + 0 * UINT64_MAX)
#define INTMAX_C(value) ((value) + 0 * INTMAX_MAX)
#define UINTMAX_C(value) ((value) + 0 * UINTMAX_MAX)
#endif
