// A narrowed value still has its old upper bits in its register. Compares, switches and indices ignore them.
#include <stdio.h>

static const char *name_of(long long wide) {
  switch ((int)wide) {
    case -1: return "minus one";
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    case 4: return "four";
    case 5: return "five";
    default: return "other";
  }
}

static int rank(long long wide) {
  switch ((unsigned char)wide) {
    case 0: return 10;
    case 1: return 11;
    case 2: return 12;
    case 3: return 13;
    case 4: return 14;
    case 255: return 15;
    default: return 16;
  }
}

static void show(long long wide) {
  static const int table[] = {100, 101, 102, 103, 104, 105, 106};
  unsigned index = wide;
  printf("%s %d %d %d %d %d %g %u\n", name_of(wide), rank(wide), (int)wide == 2, (int)wide < 0, !(short)wide,
         index < 7 ? table[index] : -1, (double)index, index / 3);
}

int main(void) {
  show(0x7fffffff00000002);
  show(0x100000000);
  show(0xffffffff);
  show(-0x100000000 + 5);
  show(0x1234500010100);
}
