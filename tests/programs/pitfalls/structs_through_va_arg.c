// Structs are read from the saved registers while there are some, and two fetches stay distinct.
#include <stdarg.h>
#include <stdio.h>

struct small { char tag; short count; };
struct mixed { double real; long whole; };
struct floats { float x, y, z; };
struct large { long values[4]; };

static double difference(struct mixed a, struct mixed b) {
  return a.real * a.whole > b.real * b.whole ? a.real - b.real : b.real - a.real;
}

static void show(int rounds, ...) {
  va_list list;
  va_start(list, rounds);
  while (rounds-- > 0) {
    struct small small = va_arg(list, struct small);
    struct floats floats = va_arg(list, struct floats);
    struct large large = va_arg(list, struct large);
    printf("%c%d %g %g %g %ld %ld", small.tag, small.count, floats.x, floats.y, floats.z, large.values[0],
           large.values[3]);
    printf(" %g\n", difference(va_arg(list, struct mixed), va_arg(list, struct mixed)));
  }
  va_end(list);
}

#define ROUND(n)                                                                              \
  (struct small){'a' + n, n}, (struct floats){n, n + .5f, -n}, (struct large){{n, 0, 0, -n}}, \
      (struct mixed){n, 2}, (struct mixed){n * 10, 3}

int main(void) {
  show(4, ROUND(1), ROUND(2), ROUND(3), ROUND(4));
}
