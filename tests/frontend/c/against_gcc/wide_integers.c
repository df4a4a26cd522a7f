#include <stdarg.h>

#include "digest.h"

typedef __int128 Signed;
typedef unsigned __int128 Unsigned;

static Unsigned samples[] = {0,           1,           -1,           7,           -10,
                             BIT(63),     BIT(64) - 1, BIT(64),      -BIT(64),    BIT(127) - 1,
                             BIT(127) + 1, BIT(100) / 3, -BIT(90) / 77, (Signed)-BIT(90) % 1000003, (Signed)-1e30};
static const double rounded[] = {BIT(100) + BIT(47) + 1, (Signed)-BIT(70), (float)(BIT(120) + BIT(96) + 1)};

#define OPERATORS(Type)                                                      \
  static void on_##Type(Type a, Type b) {                                    \
    const int count = b & 127;                                               \
    mix(a + b), mix(a - b), mix(a * b), mix(a & b), mix(a | b), mix(a ^ b);  \
    mix(-a), mix(~a), mix(!a), mix(a && b), mix(a ?: b), mix((_Bool)a);      \
    mix(a < b), mix(a <= b), mix(a > b), mix(a >= b), mix(a == b), mix(a != b); \
    mix(a << count), mix(a >> count), mix(a << 64), mix(a >> 65), mix(a >> 1); \
    if (b) mix(a / b), mix(a % b);                                           \
    mix((short)a), mix((unsigned)a), mix(a + (signed char)b), mix(a * 3U);   \
    mix((Type)((float)a / 4)), mix((Type)((double)a / 4)), mix((Type)((long double)a / 4)); \
    mix(a++), mix(--b), mix(a += b), mix(a >>= 3);                           \
  }
OPERATORS(Signed)
OPERATORS(Unsigned)

static int classify(Signed value) {
  switch (value) {
    case -20 ... -2: return 1;
    case 0: return 2;
    case BIT(64): return 3;
    case BIT(65)... BIT(120): return 4;
    case -1: return 5;
    default: return 6;
  }
}

static Signed sum(int count, ...) {
  va_list rest;
  va_start(rest, count);
  Signed total = 0;
  while (count--) total = total * va_arg(rest, int), total += va_arg(rest, Signed);
  va_end(rest);
  return total;
}

int main(void) {
  for (int i = 0; i < COUNT(samples); i++) {
    for (int j = 0; j < COUNT(samples); j++) on_Signed(samples[i], samples[j]), on_Unsigned(samples[i], samples[j]);
    mix(classify(samples[i]));
    report("operators");
  }
  mix(sum(4, 1, samples[3], 2, samples[7], 3, samples[4], 4, samples[11]));
  struct __attribute__((packed)) {
    int field : 9;
    volatile Signed misplaced;
  } holder = {5, -3}, *pointer = &holder;
  pointer++->field *= holder.misplaced--;
  mix(holder.field), mix(holder.misplaced), mix(pointer - &holder), mix(samples[samples[3]]);
  report("others");
  printf("%a %a %a %zu\n", rounded[0], rounded[1], rounded[2], _Alignof(Signed));
}
