// Code that a peephole rule improves, beside code that only looks as if it could.
#include <stdio.h>

#define APART __attribute__((noinline))

static int log_of_calls;

APART static int note(int mark) {
  return log_of_calls = log_of_calls % 100000 * 7 + mark;
}

// A second branch on the same operands, on other ones, and on the same register at another width.
#define TWO_BRANCHES(name, type, first, second)    \
  APART static int name(type a, type b, type *p) { \
    if (first) goto one;                           \
    if (second) goto two;                          \
    return note(3) + 3;                            \
  one:                                             \
    return note(1) + 1;                            \
  two:                                             \
    return note(2) + 2;                            \
  }
#define ALL_WAYS(name, type, first, second)                           \
  TWO_BRANCHES(name##_values, type, a first b, a second b)            \
  TWO_BRANCHES(name##_memory, type, a first *p, a second *p)          \
  TWO_BRANCHES(name##_shifted, type, a first b << 1, a second b << 1) \
  TWO_BRANCHES(name##_constant, type, a first 5, a second 5)

ALL_WAYS(eq, int, <, ==)
ALL_WAYS(ne, int, <, !=)
ALL_WAYS(lt, int, ==, <)
ALL_WAYS(le, int, ==, <=)
ALL_WAYS(gt, int, ==, >)
ALL_WAYS(ge, int, ==, >=)
ALL_WAYS(ult, unsigned, ==, <)
ALL_WAYS(ule, unsigned, ==, <=)
ALL_WAYS(ugt, unsigned, ==, >)
ALL_WAYS(uge, unsigned, ==, >=)
TWO_BRANCHES(other_constant, int, a == 5, a < 4)
TWO_BRANCHES(exchanged, int, a < b, b - 1 < a)
TWO_BRANCHES(narrower, long long, a == 5, (int)a == 5)
TWO_BRANCHES(narrower_values, long long, a == b, (int)a == (int)b)

#define RUN(name) \
  name##_values(a, b, 0), name##_memory(a, b, (void *)&b), name##_shifted(a, 2, 0), name##_constant(a, b, 0)

static void branch_twice(int a, int b) {
  RUN(eq), RUN(ne), RUN(lt), RUN(le), RUN(gt), RUN(ge);
  RUN(ult), RUN(ule), RUN(ugt), RUN(uge);
  other_constant(a, b, 0), exchanged(a, b, 0);
  narrower(a + (1LL << 32), b, 0), narrower_values(a + (1LL << 32), b, 0);
  printf("%d\n", log_of_calls);
}

// The flags of a result, and of a wider one.
#define TEST_RESULT(name, type, result, test)        \
  APART static int name(type a, type b, type *out) { \
    a = result;                                      \
    if (test) goto taken;                            \
    *out = a;                                        \
    return 2;                                        \
  taken:                                             \
    return note(4) + 1;                              \
  }

TEST_RESULT(is_masked, int, a & b, a == 0)
TEST_RESULT(is_unmasked, int, a & b, a != 0)
TEST_RESULT(is_last, int, a - 1, a == 0)
TEST_RESULT(is_not_last, int, a - 1, a != 0)
TEST_RESULT(is_negative, int, a - b, a < 0)
TEST_RESULT(is_not_negative, int, a - b, a >= 0)
TEST_RESULT(is_past, int, a - 1, a < 0)
TEST_RESULT(is_not_past, int, a - 1, a >= 0)
TEST_RESULT(is_low_zero, long long, a ^ b, (int)a == 0)
TEST_RESULT(is_byte_zero, int, a | b, (char)a == 0)

// A branch over a jump, once the copy between them is gone.
#define SKIP(name, test)                \
  APART static int name(int a, int b) { \
    if (test) {                         \
      a = a;                            \
      goto out;                         \
    }                                   \
    a += note(5);                       \
  out:                                  \
    return a;                           \
  }

SKIP(skip_if_less, a < b)
SKIP(skip_if_zero, a == 0)
SKIP(skip_unless_zero, a != 0)

// Upper bits that are clear, and that are stale.
APART static long long sum_extended(unsigned a, unsigned b) {
  return a + b;
}

APART static long long wide_sum_extended(long long a, long long b) {
  return (unsigned)(a + b);
}

APART static long long byte_twice(const unsigned char *p, unsigned char *out) {
  unsigned char c = *p;
  long long wide = c;
  *out = c;
  c = p[0];
  return wide + c;
}

APART static long long signed_twice(const signed char *p, signed char *out) {
  signed char c = *p;
  long long wide = c;
  *out = c;
  return wide;
}

APART static long long masked(long long a, int b) {
  return (int)(a & 100) * 3 + (long long)(unsigned)(b & 1000) + (int)(a & -100);
}

// Neighbours in memory, and a load that changes its own base.
struct link {
  struct link *next;
  struct link *other;
  double x, y;
  int m, n;
};

APART static int follow(struct link *p) {
  return p->next->other->next->m;
}

APART static double turn(struct link *p, double x, double y, int m, int n) {
  double old = p->x * p->y;
  int product = p->n * p->m;
  p->y = y;
  p->x = x;
  p->m = m;
  p->n = n;
  return old + product;
}

APART static double reload(int *p, double *q, int m, double x) {
  *p = m;
  int first = *p;
  *q = x;
  double y = *q;
  int second = p[1];
  int third = p[1];
  p[1] = third;
  return first + y + second * third;
}

APART static int chase(void **p) {
  p = *p;
  p = *p;
  void **q = *p;
  *q = q;
  return *p == *q;
}

APART static long long overlap(long long *p, int *q, long long value) {
  *p = value;
  *q = 0;
  return *p != value;
}

int main(void) {
  for (int a = -1; a <= 6; ++a) branch_twice(a, 5);

  int narrow = 0;
  long long wide = 0;
  for (int a = 0; a < 3; ++a) {
    printf("%d", is_masked(a, 2, &narrow));
    printf(" %d", is_unmasked(a, 2, &narrow));
    printf(" %d", is_last(a, 0, &narrow));
    printf(" %d", is_not_last(a, 0, &narrow));
    printf(" %d", is_negative(a, 1, &narrow));
    printf(" %d", is_not_negative(a, 1, &narrow));
    printf(" %d", is_past(a, 0, &narrow));
    printf(" %d", is_not_past(a, 0, &narrow));
    printf(" %d", skip_if_less(a, 1));
    printf(" %d", skip_if_zero(a, 1));
    printf(" %d", skip_unless_zero(a, 1));
    printf(" %d", is_low_zero(a, 1LL << 40, &wide));
    printf(" %d\n", is_byte_zero(a, 256, &narrow));
  }

  unsigned char byte = 200;
  signed char small = -100;
  printf("%lld %lld\n", sum_extended(0xfffffffeu, 7), wide_sum_extended(0x180000001LL, 7));
  printf("%lld %lld %lld\n", byte_twice(&byte, &byte), signed_twice(&small, &small), masked(0x1ffffffffLL, -1));

  struct link a = {0, 0, 2, 3, 4, 5}, b = {&a, &a, 0, 0, 6, 7};
  a.next = &b;
  a.other = &b;
  printf("%d\n", follow(&a));
  printf("%g", turn(&a, 7, 8, 9, 10));
  printf(" %g %g %d %d\n", a.x, a.y, a.m, a.n);

  int pair[2] = {0, 6};
  void *ring[4] = {ring + 1, ring + 2, ring + 3, ring};
  printf("%g %d", reload(pair, &a.x, 3, 0.5), chase(ring));
  printf(" %d\n", ring[3] == ring + 3);

  union {
    long long whole;
    int part;
  } cell;
  printf("%lld\n", overlap(&cell.whole, &cell.part, -1));
}
