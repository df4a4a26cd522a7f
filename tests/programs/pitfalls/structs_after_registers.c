// A small struct that no longer fits in the argument registers goes whole to the stack, and later scalars
// still take the registers that are left.
#include <stdio.h>
#include <stdlib.h>

struct longs { long a, b; };
struct doubles { double a, b; };
struct mixed { int a; float b; double c; };

static void one_integer_register_left(int a, int b, int c, int d, int e, struct longs s, int f, int g) {
  printf("%d %d %d %d %d {%ld %ld} %d %d\n", a, b, c, d, e, s.a, s.b, f, g);
}

static void one_float_register_left(struct doubles p, struct doubles q, struct doubles r, double a,
                                    struct doubles s, double b, double c) {
  printf("%g %g %g %g {%g %g} %g %g\n", p.a, q.b, r.a, a, s.a, s.b, b, c);
}

static struct mixed no_integer_register_left(struct longs p, struct longs q, struct longs r, struct mixed m,
                                             double after) {
  return (struct mixed){m.a + p.a + q.b + r.a, m.b * 2, m.c + after};
}

int main(void) {
  struct longs longs = {60, 70};
  struct doubles doubles = {1.5, 2.5};
  one_integer_register_left(1, 2, 3, 4, 5, longs, 8, 9);
  one_float_register_left(doubles, doubles, doubles, 3, (struct doubles){4.5, 5.5}, 6, 7);
  struct mixed m = no_integer_register_left(longs, longs, longs, (struct mixed){1, 2, 3}, 0.25);
  printf("%d %g %g\n", m.a, m.b, m.c);

  ldiv_t from_library = ldiv(47, 10);
  printf("%ld %ld\n", from_library.quot, from_library.rem);
}
