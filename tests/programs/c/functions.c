// Old-style definitions, implicit declarations, linkage, and the two meanings of inline.
#include <stdarg.h>
#include <stdio.h>

void never_defined(void);

static double old_style(c, f, p, implicit) char c; float f; char p[];
{ return c + f + *p + implicit; }

static int prototyped(char);
static int prototyped(c) char c;
{ return c; }

int tentative, tentative;
int completed[];
int completed[3];
static int later();

static inline void unused(void) { never_defined(); }
static inline int inner(void) { return 1; }
static inline int outer(void) { return inner() + 1; }
inline int exported(void) { return 3; }
extern int exported(void);
inline __attribute__((always_inline)) int forced(void) { return 4; }
extern inline __attribute__((gnu_inline)) int replaced(void) { return -1; }
int replaced(void) { return 5; }

int absolute(int) __asm__("abs");
extern int missing(void) __attribute__((weak));

static int next_int(va_list list) { return va_arg(list, int); }

static int variadic(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  const double first = va_arg(list, double);
  va_copy(copy, list);
  const int second = va_arg(list, int) + next_int(copy);
  va_end(copy);
  va_end(list);
  return first + second;
}

static int counter(void) {
  static int count;
  return ++count;
}

int main(void) {
  printf("%g %d\n", old_style(257, 0.5, "\2", 3), prototyped(258));
  printf("%d %d %d\n", tentative, (int)(sizeof completed / sizeof *completed), later('a', 1.5f));
  printf("%d %d %d %d\n", outer(), exported(), forced(), replaced());
  printf("%d %d %d\n", absolute(-6), missing == 0, (int)strlen("implicit"));
  printf("%d\n", variadic(1, 2.0f, (char)3));
  int (*pointer)(void) = ***counter;
  pointer();
  printf("%d\n", (**pointer)());
  int tentative = 7;
  {
    extern int tentative;
    printf("%d\n", tentative);
  }
  return tentative - 7;
}

static int later(int c, double d) { return c + 2 * d; }
