// Division by a constant must agree with division by a variable of the same value.
#include <stdint.h>

int printf(const char*, ...);

static const uint64_t edges[] = {0, 1, 2, 6, 7, 99, 100, 641, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 1000000006,
                                 0x123456789ABCDEF, 0x7FFFFFFFFFFFFFFF, 0x8000000000000000};
static int checked, wrong;

#define CHECK_AS(T, k)                                           \
  {                                                              \
    volatile T divisor = (T)(k);                                 \
    wrong += (T)x / (T)(k) != (T)x / divisor;                    \
    wrong += (T)x % (T)(k) != (T)x % divisor;                    \
    ++checked;                                                   \
  }
#define CHECK(k) CHECK_AS(int32_t, k) CHECK_AS(uint32_t, k) CHECK_AS(int64_t, k) CHECK_AS(uint64_t, k)

static void check(uint64_t x) {
  CHECK(2) CHECK(3) CHECK(7) CHECK(10) CHECK(16) CHECK(100) CHECK(641) CHECK(1000000007)
  CHECK(-2) CHECK(-3) CHECK(-7) CHECK(-16) CHECK(0x7FFFFFFF) CHECK(0x80000000) CHECK(0x80000001)
  CHECK_AS(int64_t, INT64_MIN) CHECK_AS(int64_t, INT64_MAX) CHECK_AS(uint64_t, 0x8000000000000001)
}

int main(void) {
  for (unsigned i = 0; i < sizeof edges / sizeof *edges; ++i) {
    check(edges[i]);
    check(-edges[i]);
  }
  printf("%d checked, %d wrong\n", checked, wrong);
  return 0;
}
