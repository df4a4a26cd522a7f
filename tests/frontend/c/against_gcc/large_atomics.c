/* These go to libatomic. */
#include <stdatomic.h>
#include <stdio.h>

struct Three {
  char bytes[3];
};

static _Atomic struct Three three;
static _Atomic __int128 wide = 1;
static _Atomic long double real = 1;

int main(void) {
  three = (struct Three){{1, 2, 3}};
  struct Three expected = {{9}};
  const int first = atomic_compare_exchange_strong(&three, &expected, (struct Three){{4}});
  const int second = atomic_compare_exchange_strong(&three, &expected, (struct Three){{5}});
  const struct Three last = atomic_exchange(&three, expected);
  wide <<= 70, wide--, real *= 2.5;
  printf("%d %d %d %d %lx %Lg\n", first, second, expected.bytes[2], last.bytes[0], (long)(wide >> 60), real);
}
