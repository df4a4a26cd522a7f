/* libgcc's routines for integers. So that none calls itself, they only add, compare and shift by constants. */
typedef __INT32_TYPE__ signed_si;
typedef __UINT32_TYPE__ unsigned_si;
typedef __INT64_TYPE__ signed_di;
typedef __UINT64_TYPE__ unsigned_di;

/* A shift by 32 is written as two, so that it is valid for either width. */
#define SHIFT(name, type, by)           \
  type name(type a, int count) {        \
    if (count & 32) a = a by 16 by 16;  \
    if (count & 16) a = a by 16;        \
    if (count & 8) a = a by 8;          \
    if (count & 4) a = a by 4;          \
    if (count & 2) a = a by 2;          \
    if (count & 1) a = a by 1;          \
    return a;                           \
  }

#define ROUTINES(mode, Signed, Unsigned)                                     \
  SHIFT(__ashl##mode##3, Unsigned, <<)                                       \
  SHIFT(__lshr##mode##3, Unsigned, >>)                                       \
  SHIFT(__ashr##mode##3, Signed, >>)                                         \
                                                                             \
  Unsigned __mul##mode##3(Unsigned a, Unsigned b) {                          \
    Unsigned product = 0;                                                    \
    for (; b != 0; a <<= 1, b >>= 1) {                                       \
      if (b & 1) product += a;                                               \
    }                                                                        \
    return product;                                                          \
  }                                                                          \
                                                                             \
  static Unsigned divide_##mode(Unsigned a, Unsigned b, int gives_rest) {    \
    Unsigned quotient = 0, bit = 1;                                          \
    if (b == 0) __builtin_trap();                                            \
    for (; b < a && (Signed)b >= 0; b <<= 1) bit <<= 1;                      \
    for (; bit != 0; b >>= 1, bit >>= 1) {                                   \
      if (a < b) continue;                                                   \
      a -= b;                                                                \
      quotient |= bit;                                                       \
    }                                                                        \
    return gives_rest ? a : quotient;                                        \
  }                                                                          \
                                                                             \
  static Unsigned negate_if_##mode(int is_negative, Unsigned a) {            \
    return is_negative ? -a : a;                                             \
  }                                                                          \
                                                                             \
  static Signed divide_signed_##mode(Signed a, Signed b, int gives_rest) {   \
    Unsigned result = divide_##mode(negate_if_##mode(a < 0, a),              \
                                    negate_if_##mode(b < 0, b), gives_rest); \
    return negate_if_##mode(gives_rest ? a < 0 : (a ^ b) < 0, result);       \
  }                                                                          \
                                                                             \
  Unsigned __udiv##mode##3(Unsigned a, Unsigned b) {                         \
    return divide_##mode(a, b, 0);                                           \
  }                                                                          \
  Unsigned __umod##mode##3(Unsigned a, Unsigned b) {                         \
    return divide_##mode(a, b, 1);                                           \
  }                                                                          \
  Signed __div##mode##3(Signed a, Signed b) {                                \
    return divide_signed_##mode(a, b, 0);                                    \
  }                                                                          \
  Signed __mod##mode##3(Signed a, Signed b) {                                \
    return divide_signed_##mode(a, b, 1);                                    \
  }

ROUTINES(si, signed_si, unsigned_si)
ROUTINES(di, signed_di, unsigned_di)

/* For a fence. A machine that needs more than the order of its instructions has a rule for it. */
void __sync_synchronize(void) {}

/* Likewise, a machine with threads or interrupts has rules for these. */
#define COMPARE_SWAP(size, type)                                                        \
  type __sync_val_compare_and_swap_##size(type* address, type expected, type desired) { \
    const type found = *address;                                                        \
    if (found == expected) *address = desired;                                          \
    return found;                                                                       \
  }

COMPARE_SWAP(1, unsigned char)
COMPARE_SWAP(2, unsigned short)
COMPARE_SWAP(4, unsigned_si)
COMPARE_SWAP(8, unsigned_di)
