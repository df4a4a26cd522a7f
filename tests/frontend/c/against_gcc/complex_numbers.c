#include <stdarg.h>
#include <tgmath.h>

#include "digest.h"

/* The sign of a NaN is the machine's choice. */
static void show(long double complex z) {
  const double parts[] = {creal(z), cimag(z)};
  for (int i = 0; i < 2; i++) printf(isnan(parts[i]) ? " nan" : " %.5g", parts[i]);
  putchar(',');
}

static const double complex samples[] = {1 + 2 * I, (3 - 4.0i) * (1 + 1i) / (2.0iF), CMPLX(-0.0, 0.0),
                                         CMPLX(INFINITY, NAN), -8};

#define OPERATORS(name, Real)                                           \
  static Real complex name(Real complex a, Real complex b) {            \
    const Real x = __real__ b;                                          \
    show(a + b), show(a - b), show(a * b), show(a / b), show(-a), show(~a); \
    show(a + x), show(a - x), show(a * x), show(x * a), show(a / x), show(x / a); \
    printf(" %d %d %d %d", a == b, a != x, !a, a ? 1 : 2);              \
    show(a++), show(a *= 2), __imag__ a = 5;                            \
    return a;                                                           \
  }
OPERATORS(on_floats, float)
OPERATORS(on_doubles, double)
OPERATORS(on_long_doubles, long double)

static void show_all(int count, ...) {
  va_list rest;
  va_start(rest, count);
  show(va_arg(rest, float complex)), show(va_arg(rest, long double complex)), show(va_arg(rest, _Complex int));
  va_end(rest);
}

int main(void) {
  for (int i = 0; i < COUNT(samples); i++) {
    for (int j = 0; j < COUNT(samples); j++) {
      show(on_floats(samples[i], samples[j])), show(on_doubles(samples[i], samples[j]));
      show(on_long_doubles(samples[i], samples[j]));
      putchar('\n');
    }
  }
  volatile _Complex int whole = 3 + 4i;
  volatile long double complex square = -3 + 4 * I;
  show_all(3, 1.5iF, sqrt(square), whole * whole / 2i);
  show(fabs(square)), show(pow(square, 2)), show(conj(samples[0])), show((int)samples[1]);
  mix(sizeof(pow(1.0F, 2.0iF))), mix(sizeof(1.0F + 1.0iL)), mix(_Alignof(float complex));
  report("");
}
