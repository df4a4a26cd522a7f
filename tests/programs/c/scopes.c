// Names hide each other, and whether one is a type decides how the rest is parsed.
#include <stdio.h>

typedef int T;
struct Tag {
  T T;
};
enum { outer = 1 };

static int parameter_hides(long T) { return sizeof(T) == sizeof(long); }
static int apply(int(T), T value);
static int apply(int (*function)(T), T value) { return function(value); }
static int twice(T value) { return 2 * value; }
static int (*choose(int ignored))(T) { return ignored ? twice : twice; }
static int enumerator_in_parameters(enum {inside = 4} unused) { return inside + 0 * unused; }

int main(void) {
  T x = 3;
  {
    T(T) = 5;
    printf("%d\n", (T) * x);
  }
  {
    struct Tag;
    struct Holder {
      struct Tag* inner;
    } holder;
    struct Tag {
      char bytes[7];
    };
    printf("%d\n", (int)sizeof *holder.inner);
  }
  if (sizeof(enum {outer = 2})) printf("%d", outer);
  printf(" %d\n", outer);
  for (int T = 0; T < 1; T++) {
    long T = 9;
    printf("%ld\n", T);
  }
  goto T;
T:;
  T y = sizeof y;
  printf("%d %d %d %d\n", y, parameter_hides(0), apply(choose(0), 4), enumerator_in_parameters(0));
  return 0;
}
