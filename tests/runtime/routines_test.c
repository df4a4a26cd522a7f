/* Holds the runtime's routines against the processor's own instructions. An argument gives the number of rounds. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state = 1, first, second;
static int failures;

static uint64_t random_bits(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

/* Long runs of equal bits make the ties and the carries. */
static uint64_t random_pattern(void) {
  const uint64_t run = UINT64_MAX >> random_bits() % 64 << random_bits() % 64;
  switch (random_bits() % 6) {
    case 0: return run;
    case 1: return ~run;
    case 2: return run ^ (uint64_t)1 << random_bits() % 64;
    case 3: return random_bits() & run;
    case 4: return random_bits() % 3;
    default: return random_bits();
  }
}

/* The exponent is often at an end of its range, or near that of the other operand or of the integers. */
static uint64_t random_float(int exponent_bits, int fraction_bits, uint64_t other) {
  const uint64_t limit = (uint64_t)1 << exponent_bits, near = random_bits() % 5 - 2;
  const uint64_t exponents[] = {near, random_bits(), (other >> fraction_bits) + near, limit / 2 + random_bits() % 66 - 3,
                                (other >> fraction_bits) - random_bits() % 66, limit / 2 - 150 + random_bits() % 30};
  const uint64_t top = (random_bits() & limit) | exponents[random_bits() % 6] % limit;
  return top << fraction_bits | random_pattern() % ((uint64_t)1 << fraction_bits);
}

static void check(int holds, const char *what) {
  if (!holds && failures++ < 20) printf("%s is wrong on %#lx and %#lx\n", what, first, second);
}

/* Any NaN stands for any other. */
#define EXPECT(Type, routine, parameters, arguments, expression)                                  \
  do {                                                                                            \
    Type routine parameters;                                                                      \
    const Type got = routine arguments, wanted = expression;                                      \
    check(memcmp(&got, &wanted, sizeof got) == 0 || (got != got && wanted != wanted), #routine);  \
  } while (0)

#define BINARY(Type, routine, op) EXPECT(Type, routine, (Type, Type), (a, b), a op b)
#define SHIFT(Type, routine, op) EXPECT(Type, routine, (Type, int), (a, count), (Type)a op count)
#define CONVERT(To, From, routine, value) EXPECT(To, routine, (From), (value), (From)value)
#define COMPARE(Type, routine, op)                     \
  do {                                                 \
    int routine(Type, Type);                           \
    check((routine(a, b) op 0) == (a op b), #routine); \
  } while (0)

#define FLOAT_TEST(mode, Float, Bits, exponent_bits, fraction_bits)                         \
  static void test_##mode(void) {                                                           \
    first = random_float(exponent_bits, fraction_bits, random_bits());                      \
    second = random_bits() % 16 ? random_float(exponent_bits, fraction_bits, first) : first; \
    const union { Bits bits; Float value; } left = {first}, right = {second};               \
    const Float a = left.value, b = right.value;                                            \
    BINARY(Float, __add##mode##3, +);                                                       \
    BINARY(Float, __sub##mode##3, -);                                                       \
    BINARY(Float, __mul##mode##3, *);                                                       \
    BINARY(Float, __div##mode##3, /);                                                       \
    COMPARE(Float, __eq##mode##2, ==);                                                      \
    COMPARE(Float, __ne##mode##2, !=);                                                      \
    COMPARE(Float, __lt##mode##2, <);                                                       \
    COMPARE(Float, __le##mode##2, <=);                                                      \
    COMPARE(Float, __gt##mode##2, >);                                                       \
    COMPARE(Float, __ge##mode##2, >=);                                                      \
    EXPECT(int, __unord##mode##2, (Float, Float), (a, b), a != a || b != b);                \
    CONVERT(double, float, __extendsfdf2, a);                                               \
    CONVERT(float, double, __truncdfsf2, a);                                                \
    if (a >= -0x1p31 && a < 0x1p31) CONVERT(int32_t, Float, __fix##mode##si, a);            \
    if (a >= -0x1p63 && a < 0x1p63) CONVERT(int64_t, Float, __fix##mode##di, a);            \
    if (a > -1 && a < 0x1p32) CONVERT(uint32_t, Float, __fixuns##mode##si, a);              \
    if (a > -1 && a < 0x1p64) CONVERT(uint64_t, Float, __fixuns##mode##di, a);              \
    first = random_pattern();                                                               \
    CONVERT(Float, int32_t, __floatsi##mode, first);                                        \
    CONVERT(Float, int64_t, __floatdi##mode, first);                                        \
    CONVERT(Float, uint32_t, __floatunsi##mode, first);                                     \
    CONVERT(Float, uint64_t, __floatundi##mode, first);                                     \
  }

#define INTEGER_TEST(mode, Signed, Unsigned)                                     \
  static void test_##mode(void) {                                                \
    const Unsigned a = first = random_pattern(), b = second = random_pattern();  \
    const int count = b % (8 * sizeof a);                                        \
    BINARY(Unsigned, __mul##mode##3, *);                                         \
    SHIFT(Unsigned, __ashl##mode##3, <<);                                        \
    SHIFT(Unsigned, __lshr##mode##3, >>);                                        \
    SHIFT(Signed, __ashr##mode##3, >>);                                          \
    if (b == 0) return;                                                          \
    BINARY(Unsigned, __udiv##mode##3, /);                                        \
    BINARY(Unsigned, __umod##mode##3, %);                                        \
    if (b == (Unsigned)-1 && a == -a) return;                                    \
    EXPECT(Signed, __div##mode##3, (Signed, Signed), (a, b), (Signed)a / (Signed)b); \
    EXPECT(Signed, __mod##mode##3, (Signed, Signed), (a, b), (Signed)a % (Signed)b); \
  }

FLOAT_TEST(sf, float, uint32_t, 8, 23)
FLOAT_TEST(df, double, uint64_t, 11, 52)
INTEGER_TEST(si, int32_t, uint32_t)
INTEGER_TEST(di, int64_t, uint64_t)

int main(int count, char **arguments) {
  for (long round = count > 1 ? atol(arguments[1]) : 100000; round > 0; round--) {
    test_sf();
    test_df();
    test_si();
    test_di();
  }
  return failures != 0;
}
