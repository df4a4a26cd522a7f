// Finding the callee must leave alone the register that counts a variadic call's floating arguments.
#include <stdarg.h>
#include <stdio.h>

typedef int Printer(const char *, ...);

static int print_sum(const char *format, ...) {
  va_list list;
  va_start(list, format);
  double sum = va_arg(list, double);
  sum += va_arg(list, double);
  va_end(list);
  return printf(format, sum, 0.0);
}

static struct { int padding; Printer *print; } printers[] = {{0, printf}, {0, print_sum}};

static Printer *choose(int which) {
  return printers[which].print;
}

int main(void) {
  for (int i = 0; i < 2; i++) {
    printers[i].print("%.2f %.2f\n", 1.25, 2.5);
    choose(i)("%.2f %.2f\n", i + 0.5, 4.0);
  }
}
