/* The C library's own <tgmath.h> needs a later GNU C. */
#ifndef _TGMATH_H
#define _TGMATH_H

#include <complex.h>
#include <math.h>

/* An integer argument counts as a double. */
#define __tg_real(x) _Generic((x), float: 0.0F, long double: 0.0L, default: 0.0)
#define __tg_number(x) _Generic((x) + 0, float: (x), float _Complex: (x), default: (x) + 0.0)
#define __tg_choose(name, sample) _Generic((sample), float: name##f, long double: name##l, default: name)
#define __tg_either(name, other, sample)                                                          \
  _Generic((sample), float: name##f, long double: name##l, default: name, float _Complex: other##f, \
           double _Complex: other, long double _Complex: other##l)

#define acos(x) __tg_either(acos, cacos, x)(x)
#define acosh(x) __tg_either(acosh, cacosh, x)(x)
#define asin(x) __tg_either(asin, casin, x)(x)
#define asinh(x) __tg_either(asinh, casinh, x)(x)
#define atan(x) __tg_either(atan, catan, x)(x)
#define atanh(x) __tg_either(atanh, catanh, x)(x)
#define cbrt(x) __tg_choose(cbrt, x)(x)
#define ceil(x) __tg_choose(ceil, x)(x)
#define cos(x) __tg_either(cos, ccos, x)(x)
#define cosh(x) __tg_either(cosh, ccosh, x)(x)
#define erf(x) __tg_choose(erf, x)(x)
#define erfc(x) __tg_choose(erfc, x)(x)
#define exp(x) __tg_either(exp, cexp, x)(x)
#define exp2(x) __tg_choose(exp2, x)(x)
#define expm1(x) __tg_choose(expm1, x)(x)
#define fabs(x) __tg_either(fabs, cabs, x)(x)
#define floor(x) __tg_choose(floor, x)(x)
#define ilogb(x) __tg_choose(ilogb, x)(x)
#define lgamma(x) __tg_choose(lgamma, x)(x)
#define llrint(x) __tg_choose(llrint, x)(x)
#define llround(x) __tg_choose(llround, x)(x)
#define log(x) __tg_either(log, clog, x)(x)
#define log10(x) __tg_choose(log10, x)(x)
#define log1p(x) __tg_choose(log1p, x)(x)
#define log2(x) __tg_choose(log2, x)(x)
#define logb(x) __tg_choose(logb, x)(x)
#define lrint(x) __tg_choose(lrint, x)(x)
#define lround(x) __tg_choose(lround, x)(x)
#define nearbyint(x) __tg_choose(nearbyint, x)(x)
#define rint(x) __tg_choose(rint, x)(x)
#define round(x) __tg_choose(round, x)(x)
#define sin(x) __tg_either(sin, csin, x)(x)
#define sinh(x) __tg_either(sinh, csinh, x)(x)
#define sqrt(x) __tg_either(sqrt, csqrt, x)(x)
#define tan(x) __tg_either(tan, ctan, x)(x)
#define tanh(x) __tg_either(tanh, ctanh, x)(x)
#define tgamma(x) __tg_choose(tgamma, x)(x)
#define trunc(x) __tg_choose(trunc, x)(x)

#define carg(x) __tg_either(carg, carg, x)(x)
#define cimag(x) __tg_either(cimag, cimag, x)(x)
#define conj(x) __tg_either(conj, conj, x)(x)
#define cproj(x) __tg_either(cproj, cproj, x)(x)
#define creal(x) __tg_either(creal, creal, x)(x)

#define frexp(x, y) __tg_choose(frexp, x)(x, y)
#define ldexp(x, y) __tg_choose(ldexp, x)(x, y)
#define nexttoward(x, y) __tg_choose(nexttoward, x)(x, y)
#define scalbln(x, y) __tg_choose(scalbln, x)(x, y)
#define scalbn(x, y) __tg_choose(scalbn, x)(x, y)

#define atan2(x, y) __tg_choose(atan2, __tg_real(x) + __tg_real(y))(x, y)
#define copysign(x, y) __tg_choose(copysign, __tg_real(x) + __tg_real(y))(x, y)
#define fdim(x, y) __tg_choose(fdim, __tg_real(x) + __tg_real(y))(x, y)
#define fmax(x, y) __tg_choose(fmax, __tg_real(x) + __tg_real(y))(x, y)
#define fmin(x, y) __tg_choose(fmin, __tg_real(x) + __tg_real(y))(x, y)
#define fmod(x, y) __tg_choose(fmod, __tg_real(x) + __tg_real(y))(x, y)
#define hypot(x, y) __tg_choose(hypot, __tg_real(x) + __tg_real(y))(x, y)
#define nextafter(x, y) __tg_choose(nextafter, __tg_real(x) + __tg_real(y))(x, y)
#define pow(x, y) __tg_either(pow, cpow, __tg_number(x) + __tg_number(y))(x, y)
#define remainder(x, y) __tg_choose(remainder, __tg_real(x) + __tg_real(y))(x, y)
#define remquo(x, y, quotient) __tg_choose(remquo, __tg_real(x) + __tg_real(y))(x, y, quotient)
#define fma(x, y, z) __tg_choose(fma, __tg_real(x) + __tg_real(y) + __tg_real(z))(x, y, z)

#endif
