// Each kind of aggregate goes to a library, from there to a callback, and back the same way.
// With LIBRARY defined, this file is that library.
#include <stdio.h>

#define KINDS(action)                                                       \
  action(bytes, struct { char first, middle, last; })                       \
  action(one_float, struct { union { float first, last; }; })               \
  action(three_floats, struct { float first, middle, last; })               \
  action(two_doubles, struct { double first, last; })                       \
  action(float_and_int, struct { float first; int last; })                  \
  action(double_and_long, struct { double first; long last; })              \
  action(long_and_float, struct { long first; float last; })                \
  action(overlapping, struct { union { double first; long other; }; double last; }) \
  action(bit_fields, struct { int first : 9; long last : 40; })             \
  action(packed, struct __attribute__((packed)) { char first; long last; }) \
  action(extended, union { long double first, last; })                      \
  action(two_extended, struct { long double first, last; })                 \
  action(large, struct { long first, middle[20], last; })

#define DECLARE(name, ...)  \
  typedef __VA_ARGS__ name; \
  name relay_##name(name (*callback)(double, name, int), int before, name value, double after);
KINDS(DECLARE)

#ifdef LIBRARY

#define DEFINE(name, ...)                                                                        \
  name relay_##name(name (*callback)(double, name, int), int before, name value, double after) { \
    return callback(after, value, before);                                                       \
  }
KINDS(DEFINE)

#else

#define DEFINE(name, ...)                                      \
  static name add_##name(double real, name value, int whole) { \
    value.last += real * whole;                                \
    return value;                                              \
  }
KINDS(DEFINE)

#define CHECK(name, ...)                                                                  \
  {                                                                                       \
    name sent = {0};                                                                      \
    sent.first = 5;                                                                       \
    sent.last = 7;                                                                        \
    name wanted = add_##name(3, sent, 2), got = relay_##name(add_##name, 2, sent, 3);     \
    got.first == wanted.first && got.last == 13 ? agreeing++ : puts(#name " differs");    \
  }

int main(void) {
  int agreeing = 0;
  KINDS(CHECK)
  printf("%d kinds agree\n", agreeing);
}

#endif
