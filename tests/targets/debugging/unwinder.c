/* For gcc: unwinds from `innermost` to a frame that keeps its values in the preserved registers. As C++ it throws. */
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

#ifdef __cplusplus
extern "C" {
#endif
long outermost(long);
long innermost(long);
#ifdef __cplusplus
}
#endif

struct Kept {
  long a, b, c, d, e, f;
  double p, q, r, s;
};

static inline __attribute__((always_inline)) void report(const struct Kept* k) {
  printf("%ld %ld %ld %ld %ld %ld %g %g %g %g\n", k->a, k->b, k->c, k->d, k->e, k->f, k->p, k->q, k->r, k->s);
  exit(0);
}

#ifndef __cplusplus
static _Unwind_Reason_Code go_on() { return _URC_NO_REASON; }
#endif

long innermost(long x) {
  if (x < 0) return 0;
#ifdef __cplusplus
  throw x;
#else
  static struct _Unwind_Exception exception;
  _Unwind_ForcedUnwind(&exception, go_on, 0);
  abort();
#endif
}

static volatile long next = 10;

int main(void) {
#ifdef __cplusplus
  const Kept kept = {next++, next++, next++, next++, next++, next++, next / 2.0, next / 4.0, next / 8.0, next / 32.0};
  try {
    outermost(5);
  } catch (long) {
    report(&kept);
  }
#else
  struct Kept kept __attribute__((cleanup(report)));
  kept.a = next++, kept.b = next++, kept.c = next++, kept.d = next++, kept.e = next++, kept.f = next++;
  kept.p = next / 2.0, kept.q = next / 4.0, kept.r = next / 8.0, kept.s = next / 32.0;
  outermost(5);
#endif
  abort();
}
