// Loads are reused and stores dropped only where no other name can reach the bytes, whatever their types.
#include <stdint.h>

int printf(const char*, ...);

#define APART __attribute__((noinline))

APART static uint32_t pun(uint32_t* bits, float* number) {
  *bits = 1;
  *number = 1.0F;
  return *bits;
}

APART static int overlap(unsigned char* bytes, uint32_t* word) {
  int before = bytes[1];
  *word = 0x05050505;
  return before * 10 + bytes[1];
}

APART static int in_loop(int* counts, const int* limit) {
  int rounds = 0;
  for (int i = 0; i < *limit; ++i, ++rounds) counts[i] = 0;
  return rounds;
}

static int* lent;
APART static void lend(int* place) { lent = place; }
APART static void bump(void) { ++*lent; }

APART static int escaped(void) {
  int own = 1;
  lend(&own);
  own = 5;
  bump();
  return own;
}

APART static int either(int choice) {
  int a = 1, b = 2;
  int* place = choice ? &a : &b;
  *place = 9;
  return a * 10 + b;
}

APART static int read_between(int* a, const int* b) {
  *a = 3;
  int seen = *b;
  *a = 4;
  return seen;
}

APART static int guarded(const int* place, int count, int divisor) {
  int total = 0;
  for (int i = 0; i < count; ++i) {
    if (place) total += *place;
    if (divisor) total += count / divisor;
  }
  return total;
}

struct Pair {
  short a;
  char b;
  int c;
};

APART static int copied(struct Pair given) {
  struct Pair own = given;
  union {
    uint32_t whole;
    uint8_t bytes[4];
  } parts = {0x07070707};
  own.a += parts.bytes[2];
  given = own;
  return given.a + given.b + given.c;
}

/* The sum of an address and a negated number becomes a difference. */
APART static int backward(long distance) {
  char bytes[16];
  bytes[5] = 1;
  (bytes + 10)[-distance] = 2;
  return bytes[5];
}

int main(void) {
  union {
    uint32_t bits;
    float number;
    unsigned char bytes[4];
  } shared = {0x02020202};
  int counts[6] = {1, 1, 6, 1, 1, 1};
  int cell = 0;
  printf("%d\n", overlap(shared.bytes, &shared.bits));
  printf("%lx\n", (unsigned long)pun(&shared.bits, &shared.number));
  printf("%d %d %d %d\n", in_loop(counts, &counts[2]), escaped(), either(0), either(1));
  printf("%d %d %d\n", read_between(&cell, &cell), guarded(0, 5, 0), copied((struct Pair){1, 2, 3}));
  printf("%d\n", backward(5));
  return 0;
}
