/* Many results become one line of output. */
#include <stdio.h>

static unsigned long long digest;

static void mix(unsigned __int128 value) {
  digest = (digest ^ (unsigned long long)value) * 0x100000001b3 + (unsigned long long)(value >> 64);
  digest ^= digest >> 29;
}

static void report(const char* what) {
  printf("%s %016llx\n", what, digest);
  digest = 0;
}

#define BIT(n) ((unsigned __int128)1 << (n))
#define COUNT(array) (int)(sizeof(array) / sizeof(array)[0])
