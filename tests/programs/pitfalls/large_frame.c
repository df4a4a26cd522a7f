// Locals, spills and stack arguments lie beyond the reach of short offsets.
#include <stdio.h>
#include <string.h>

static long use(char *bytes, long size) {
  return bytes[0] + bytes[size - 1];
}

static long large(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
  int before = 1;
  char near[200];
  char middle[40000];
  _Alignas(64) char far[1200000];
  double after = 2.5;
  memset(near, 1, sizeof near);
  memset(middle, 2, sizeof middle);
  memset(far, 3, sizeof far);
  far[sizeof far - 1] = j;
  middle[33000] = i;
  long sum = use(near, sizeof near) + use(middle, 33001) + use(far, sizeof far) + use((char *)&before, 4);
  return sum + a + b + c + d + e + f + g + h + (long)(after * 2) + (unsigned long)far % 64;
}

int main(void) {
  printf("%ld\n", large(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
}
