// Structs and unions as values.
#include <stdio.h>

struct Pair {
  int a, b;
};
struct Big {
  long items[6];
};
struct Empty {};
struct __attribute__((packed)) Packed {
  char tag;
  struct Pair pair;
  double reals[2];
};
typedef union {
  int* number;
  const char* text;
} Pointer __attribute__((transparent_union));

static struct Pair shared;

static struct Pair pair(int a, int b) { return (struct Pair){a, b}; }
static struct Pair swap(struct Pair p) { return (struct Pair){p.b, p.a}; }
static int digits(struct Pair p, struct Pair q) { return p.a * 1000 + p.b * 100 + q.a * 10 + q.b; }

static struct Big reverse(const struct Big* big) {
  struct Big result;
  for (int i = 0; i < 6; i++) result.items[i] = big->items[5 - i];
  return result;
}

static long spoil(struct Big big) { return big.items[0] = -1; }
static struct Empty skip(struct Empty e, int value, struct Empty f) {
  printf("%d\n", value);
  return value ? e : f;
}
static int first_byte(Pointer p) { return p.text ? *p.text : -1; }

static long double _Complex conjugate(long double _Complex z) { return ~z; }

int main(int argc, char** argv) {
  (void)argv;
  struct Pair p = pair(1, 2), q;
  p = swap(p);
  q = shared = p;
  printf("%d %d\n", digits(p, swap(swap(pair(3, 4)))), (argc ? q : pair(0, 0)).a);
  printf("%d\n", digits(({ shared = pair(5, 6); shared; }), ({ shared = pair(7, 8); shared; })));

  struct Big big = {{1, 2, 3, 4, 5, 6}};
  big = reverse(&big);
  spoil(big);
  printf("%ld %ld %ld\n", big.items[0], big.items[5], reverse(&big).items[1]);

  struct Packed packed = {'t', pair(1, 2), {0.5, 1.5}};
  packed.pair = swap(packed.pair);
  packed.reals[argc] *= 3;
  printf("%d %g %d\n", digits(packed.pair, (argc, packed.pair)), packed.reals[1], (int)sizeof packed);

  struct Empty empty = {};
  empty = skip(empty, 9, empty);
  int zero = 0;
  printf("%d %d %d\n", first_byte("A"), first_byte(&zero), first_byte(0));
  union Number {
    int whole;
    double real;
  };
  printf("%g\n", ((union Number)2.5).real);
  printf("%d\n", conjugate(1 + 2i) == 1 - 2i);
  return 0;
}
