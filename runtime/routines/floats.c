/* libgcc's routines for IEEE 754 floats, with integers alone. They round to nearest, ties to even. */
typedef __INT32_TYPE__ int32;
typedef __UINT32_TYPE__ uint32;
typedef __INT64_TYPE__ int64;
typedef __UINT64_TYPE__ uint64;

struct format {
  int fraction_bits;
  int bias;
  uint64 sign;
  uint64 infinity;
};
static const struct format narrow = {23, 127, 0x80000000, 0x7F800000};
static const struct format wide = {52, 1023, 0x8000000000000000, 0x7FF0000000000000};

enum kind { ZERO, FINITE, INFINITE, NOT_A_NUMBER };

/* A finite one is significand * 2^(exponent - POINT). Its lowest bit also stands for all that were lost. */
enum { POINT = 62 };
struct number {
  enum kind kind;
  int is_negative;
  int exponent;
  uint64 significand;
};

static struct number special(enum kind kind, int is_negative) {
  return (struct number){kind, is_negative};
}

static uint64 shift_right_sticky(uint64 bits, int count) {
  if (count >= 64) return bits != 0;
  return bits >> count | (bits >> count << count != bits);
}

/* Moves the highest bit to POINT. */
static struct number finite(int is_negative, int exponent, uint64 significand) {
  if (significand == 0) return special(ZERO, is_negative);
  if (significand >> (POINT + 1) != 0) {
    significand = significand >> 1 | (significand & 1);
    exponent++;
  }
  for (; significand >> (POINT - 7) == 0; exponent -= 8) significand <<= 8;
  for (; significand >> POINT == 0; exponent--) significand <<= 1;
  return (struct number){FINITE, is_negative, exponent, significand};
}

static struct number unpack(const struct format *format, uint64 bits) {
  const int is_negative = (bits & format->sign) != 0;
  const uint64 magnitude = bits & ~format->sign;
  if (magnitude >= format->infinity)
    return special(magnitude == format->infinity ? INFINITE : NOT_A_NUMBER, is_negative);
  int field = magnitude >> format->fraction_bits;
  if (field == 0) field = 1;
  const uint64 significand = magnitude - ((uint64)(field - 1) << format->fraction_bits);
  return finite(is_negative, field - format->bias, significand << (POINT - format->fraction_bits));
}

static uint64 pack(const struct format *format, struct number a) {
  const uint64 sign = a.is_negative ? format->sign : 0;
  if (a.kind == ZERO) return sign;
  if (a.kind == NOT_A_NUMBER) return sign | format->infinity | format->infinity >> 1;
  if (a.kind == INFINITE || a.exponent > format->bias) return sign | format->infinity;

  int field = a.exponent + format->bias;
  if (field < 1) {
    a.significand = shift_right_sticky(a.significand, 1 - field);
    field = 1;
  }
  const int lost = POINT - format->fraction_bits;
  const uint64 below_half = ((uint64)1 << (lost - 1)) - 1;
  const uint64 rounded = (a.significand + below_half + (a.significand >> lost & 1)) >> lost;
  /* The highest bit adds 1 to the field, and so does a carry out of it. */
  return sign | (((uint64)(field - 1) << format->fraction_bits) + rounded);
}

union float_bits {
  uint32 bits;
  float value;
};
union double_bits {
  uint64 bits;
  double value;
};

static struct number from_sf(float a) {
  return unpack(&narrow, (union float_bits){.value = a}.bits);
}

static struct number from_df(double a) {
  return unpack(&wide, (union double_bits){.value = a}.bits);
}

static float to_sf(struct number a) {
  return (union float_bits){pack(&narrow, a)}.value;
}

static double to_df(struct number a) {
  return (union double_bits){pack(&wide, a)}.value;
}

/* Of two numbers, by their magnitudes: -1, 0 or 1. */
static int compare_magnitudes(struct number a, struct number b) {
  if (a.kind != b.kind) return a.kind < b.kind ? -1 : 1;
  if (a.exponent != b.exponent) return a.exponent < b.exponent ? -1 : 1;
  return (a.significand > b.significand) - (a.significand < b.significand);
}

static int is_unordered(struct number a, struct number b) {
  return a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER;
}

static int compare(struct number a, struct number b, int if_unordered) {
  if (is_unordered(a, b)) return if_unordered;
  if (a.kind == ZERO && b.kind == ZERO) return 0;
  if (a.is_negative != b.is_negative) return a.is_negative ? -1 : 1;
  return a.is_negative ? compare_magnitudes(b, a) : compare_magnitudes(a, b);
}

static struct number add(struct number a, struct number b) {
  if (is_unordered(a, b)) return special(NOT_A_NUMBER, 0);
  const int order = compare_magnitudes(a, b);
  const int subtracts = a.is_negative != b.is_negative;
  if (order < 0) return add(b, a);
  if (order == 0 && subtracts) return special(a.kind == INFINITE ? NOT_A_NUMBER : ZERO, 0);
  if (a.kind == INFINITE || b.kind == ZERO) return a;
  const uint64 aligned = shift_right_sticky(b.significand, a.exponent - b.exponent);
  return finite(a.is_negative, a.exponent, subtracts ? a.significand - aligned : a.significand + aligned);
}

static struct number subtract(struct number a, struct number b) {
  b.is_negative = !b.is_negative;
  return add(a, b);
}

static struct number multiply(struct number a, struct number b) {
  const int is_negative = a.is_negative != b.is_negative;
  if (is_unordered(a, b)) return special(NOT_A_NUMBER, 0);
  if (a.kind == INFINITE || b.kind == INFINITE)
    return special(a.kind == ZERO || b.kind == ZERO ? NOT_A_NUMBER : INFINITE, is_negative);

  const uint64 a_low = (uint32)a.significand, a_high = a.significand >> 32;
  const uint64 b_low = (uint32)b.significand, b_high = b.significand >> 32;
  const uint64 low = a_low * b_low;
  const uint64 middle = a_low * b_high + a_high * b_low + (low >> 32);
  const uint64 high = a_high * b_high + (middle >> 32);
  return finite(is_negative, a.exponent + b.exponent + 64 - POINT, high | ((uint32)(low | middle) != 0));
}

static struct number divide(struct number a, struct number b) {
  enum { PLACES = 59 };
  const int is_negative = a.is_negative != b.is_negative;
  if (is_unordered(a, b) || (a.kind == b.kind && a.kind != FINITE)) return special(NOT_A_NUMBER, 0);
  if (a.kind == INFINITE || b.kind == ZERO) return special(INFINITE, is_negative);
  if (b.kind == INFINITE) return special(ZERO, is_negative);

  uint64 quotient = 0, rest = a.significand;
  for (int place = 0; place <= PLACES; place++, rest <<= 1) {
    quotient <<= 1;
    if (rest < b.significand) continue;
    rest -= b.significand;
    quotient |= 1;
  }
  return finite(is_negative, a.exponent - b.exponent + POINT - PLACES, quotient | (rest != 0));
}

static struct number from_signed(int64 a) {
  return finite(a < 0, POINT, a < 0 ? -(uint64)a : (uint64)a);
}

/* Rounds toward zero. What does not fit has no defined result. */
static uint64 to_integer(struct number a) {
  if (a.kind != FINITE || a.exponent < 0) return 0;
  const uint64 magnitude = a.exponent > POINT ? a.significand << 1 : a.significand >> (POINT - a.exponent);
  return a.is_negative ? -magnitude : magnitude;
}

#define ARITHMETIC(name, operation, mode, Float)                      \
  Float __##name##mode##3(Float a, Float b) {                         \
    return to_##mode(operation(from_##mode(a), from_##mode(b)));      \
  }

#define COMPARISON(name, if_unordered, mode, Float)                   \
  int __##name##mode##2(Float a, Float b) {                           \
    return compare(from_##mode(a), from_##mode(b), if_unordered);     \
  }

#define CONVERSIONS(integer_mode, Signed, Unsigned, mode, Float)      \
  Float __float##integer_mode##mode(Signed a) {                       \
    return to_##mode(from_signed(a));                                 \
  }                                                                   \
  Float __floatun##integer_mode##mode(Unsigned a) {                   \
    return to_##mode(finite(0, POINT, a));                            \
  }                                                                   \
  Signed __fix##mode##integer_mode(Float a) {                         \
    return to_integer(from_##mode(a));                                \
  }                                                                   \
  Unsigned __fixuns##mode##integer_mode(Float a) {                    \
    return to_integer(from_##mode(a));                                \
  }

#define ROUTINES(mode, Float)                                         \
  ARITHMETIC(add, add, mode, Float)                                   \
  ARITHMETIC(sub, subtract, mode, Float)                              \
  ARITHMETIC(mul, multiply, mode, Float)                              \
  ARITHMETIC(div, divide, mode, Float)                                \
  COMPARISON(eq, 1, mode, Float)                                      \
  COMPARISON(ne, 1, mode, Float)                                      \
  COMPARISON(lt, 1, mode, Float)                                      \
  COMPARISON(le, 1, mode, Float)                                      \
  COMPARISON(gt, -1, mode, Float)                                     \
  COMPARISON(ge, -1, mode, Float)                                     \
  CONVERSIONS(si, int32, uint32, mode, Float)                         \
  CONVERSIONS(di, int64, uint64, mode, Float)                         \
  int __unord##mode##2(Float a, Float b) {                            \
    return is_unordered(from_##mode(a), from_##mode(b));              \
  }

ROUTINES(sf, float)
ROUTINES(df, double)

double __extendsfdf2(float a) {
  return to_df(from_sf(a));
}

float __truncdfsf2(double a) {
  return to_sf(from_df(a));
}
