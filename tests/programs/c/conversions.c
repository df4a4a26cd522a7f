// Promotions, the usual conversions, and compound assignment in mixed types.
#include <limits.h>
#include <stdio.h>

#define TYPE_OF(x)                                                                                    \
  _Generic((x), _Bool: "bool", char: "char", short: "short", int: "int", unsigned: "unsigned",        \
           long: "long", unsigned long: "unsigned long", long long: "long long",                      \
           unsigned long long: "unsigned long long", float: "float", double: "double",                \
           long double: "long double", char*: "char*", const char*: "const char*", void*: "void*",    \
           const void*: "const void*", default: "other")
#define SHOW(x) printf("%s: %s\n", #x, TYPE_OF(x))

enum Unsigned { first };
enum Signed { minus = -1 };

static int shared;
static int change_shared(void) {
  shared = 100;
  return 1;
}

int main(int argc, char** argv) {
  char c = 1;
  const char* text = "";
  SHOW(c + c);
  SHOW(+c);
  SHOW((c, c));
  SHOW(c << 1L);
  SHOW(1u + 1);
  SHOW(1ull + 1L);
  SHOW(1.0f + 1LL);
  SHOW(argc ? c : c);
  SHOW(argc ? text : (void*)0);
  SHOW(argc ? text : (void*)argv);
  SHOW("abc");
  SHOW('a');
  SHOW(0x80000000);
  SHOW((enum Unsigned)0 + 0);
  SHOW((enum Signed)0 + 0);
  SHOW(first);

  unsigned char byte = 200;
  signed char small = -100;
  short half = -7;
  _Bool truth = 0.25;
  int whole = 7;
  unsigned natural = 7;
  float real = 0.5f;
  byte += 100;
  small >>= 1;
  half /= 2u;
  whole *= 1.5;
  natural %= -2;
  real++;
  printf("%d %d %d %d %u %g %d\n", byte, small, half, whole, natural, real, truth);
  truth += 255;
  printf("%d", truth);
  truth ^= 1;
  printf(" %d", truth);
  truth--;
  printf(" %d\n", truth);

  long long wide = 1LL << 40;
  printf("%d %d %d\n", (_Bool)wide, (_Bool)(int)wide, (char)(whole + 246) ? 1 : 0);
  printf("%d %d\n", -1 < natural, -1LL < natural);
  printf("%d %d\n", INT_MIN / 2 * 2 == INT_MIN, -7 % 3);

  shared += change_shared();
  printf("%d\n", shared);
  return 0;
}
