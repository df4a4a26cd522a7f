// Loops that become formulas must give what running them gives, at the edges of each type too.
#include <stdint.h>

int printf(const char*, ...);

#define APART __attribute__((noinline))

// The second function of each pair is kept from being summed up by a volatile store.
static volatile int tick;
#define PAIR(name, T, loop)                      \
  APART static uint32_t name(T from, T to) {     \
    uint32_t a = 7;                              \
    T i;                                         \
    loop a += (uint32_t)i * 3 + 1;               \
    return a ^ (uint32_t)i;                      \
  }                                              \
  APART static uint32_t name##_run(T from, T to) { \
    uint32_t a = 7;                              \
    T i;                                         \
    loop a += (uint32_t)i * 3 + 1, tick = 0;     \
    return a ^ (uint32_t)i;                      \
  }

PAIR(up, int32_t, for (i = from; i < to; i++))
PAIR(up_to, int32_t, for (i = from; i <= to; i++))
PAIR(down, int32_t, for (i = from; i > to; i--))
PAIR(up_unsigned, uint32_t, for (i = from; i < to; i++))
PAIR(until, uint32_t, for (i = from; i != to; i++))
PAIR(by_three, int32_t, for (i = from; i < 1000; i += 3))
PAIR(bytes, uint8_t, for (i = from; i != to; i++))
PAIR(wide, int64_t, for (i = from; i < to; i++))

#define CHECK(name, from, to) printf("%s %d\n", #name, name(from, to) == name##_run(from, to))

APART static uint32_t sum(int32_t n) {
  uint32_t a = 0;
  for (int32_t i = 0; i < n; i++) a += i;
  return a;
}

int main(void) {
  printf("%lu %lu %lu %lu\n", (unsigned long)sum(-5), (unsigned long)sum(0), (unsigned long)sum(1),
         (unsigned long)sum(100000));
  CHECK(up, -10, 10);
  CHECK(up, 10, -10);
  CHECK(up, INT32_MAX - 9, INT32_MAX);
  CHECK(up, INT32_MIN, INT32_MIN + 9);
  CHECK(up_to, 5, 5);
  CHECK(up_to, 6, 5);
  CHECK(down, 10, -10);
  CHECK(down, INT32_MIN + 9, INT32_MIN);
  CHECK(up_unsigned, 0x7FFFFFF0U, 0x80000010U);
  CHECK(until, 0xFFFFFFF0U, 16);
  CHECK(by_three, 2, 0);
  CHECK(by_three, 1000, 0);
  CHECK(bytes, 250, 4);
  CHECK(wide, 0xFFFFFFF0LL, 0x100000010LL);
  return 0;
}
