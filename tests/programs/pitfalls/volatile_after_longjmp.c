// A volatile local keeps its slot and its last value across longjmp, and so does one that was not changed.
#include <setjmp.h>
#include <stdio.h>

static jmp_buf landing;

static void leave(int depth, int value) {
  if (depth == 0) longjmp(landing, value);
  leave(depth - 1, value);
}

static void try_often(long unchanged, double unchanged_real) {
  volatile int attempts = 0;
  volatile double total = 0.5;
  long derived = unchanged * 3;
  if (setjmp(landing) != 0) printf("%d %g %ld %ld %g\n", attempts, total, unchanged, derived, unchanged_real);
  if (attempts == 3) return;

  // These would take the places of the values above if those were thought dead from here on.
  long a = attempts + 11, b = a * a, c = b * a, d = c - b, e = d + a, f = e ^ c;
  double g = total * 2;
  printf("%ld\n", a);
  attempts++;
  total += g + (a + b + c + d + e + f) % 2;
  leave(5, attempts - 1);
  __builtin_unreachable();
}

int main(void) {
  try_often(1000, 2.5);
}
