// Conversions between floats and unsigned values above the signed maximum are exact or correctly rounded.
#include <stdio.h>

static void to_floats(unsigned long long value) {
  unsigned low = value >> 32;
  // The sum is rounded once, however wide a long double is.
  const int is_right = (long double)value == low * 0x1p32L + (unsigned)value;
  printf("%.0f %.0f %d %.0f %.0f\n", (float)value, (double)value, is_right, (float)low, (double)low);
}

static int is_whole_part(unsigned long long whole, long double value) {
  return whole <= value && value - whole < 1;
}

static void from_floats(float single, double real, long double extended) {
  printf("%llx %llx %d %x %x %d\n", (unsigned long long)single, (unsigned long long)real,
         is_whole_part(extended, extended), (unsigned)(single / 0x1p32f), (unsigned)(real / 0x1p32),
         is_whole_part((unsigned)(extended / 0x1p32L), extended / 0x1p32L));
}

int main(void) {
  static const unsigned long long values[] = {
      0, 0x7fffffffffffffff, 0x8000000000000000,
      0x8000000000000400, 0x8000000000000401,  // Halfway between two doubles, and just above.
      0x8000008000000000, 0x8000008000000001,  // The same for floats.
      0xffffffffffffffff,
  };
  for (int i = 0; i < 8; i++) to_floats(values[i]);
  from_floats(0.9f, -0.9, 1.5L);
  from_floats(0x1p63f, 0x1p63, 0x1p63L);
  from_floats(0x1.fffffep62f, 0x1.fffffffffffffp62, 0x1p63L - 1);
  from_floats(0x1.fffffep63f, 0x1.fffffffffffffp63, 0x1p64L - 0x1p11L - 1);
}
