// One narrow load serves users that extend it in different ways, to different widths, in different blocks.
int printf(const char*, ...);

#define APART __attribute__((noinline))

#define MIXED(name, own, other)                                                    \
  APART static void name(own* place, int way) {                                    \
    const own value = *place;                                                      \
    *place = 1;                                                                    \
    if (way == 0) printf("%lld %d ", (long long)value, (int)(other)value);         \
    if (way == 1) printf("%d %lld ", (int)value, (long long)(other)value);         \
    if (way == 2) printf("%d %lu ", (short)value, (unsigned long)(unsigned)value); \
    printf("%d %d\n", value < 0, (other)value > 100);                              \
    *place = value;                                                                \
  }

MIXED(signed_byte, signed char, unsigned char)
MIXED(unsigned_byte, unsigned char, signed char)
MIXED(signed_half, short, unsigned short)
MIXED(unsigned_word, unsigned, int)

int main(void) {
  signed char a = -3;
  unsigned char b = 200;
  short c = -30000;
  unsigned d = 0x80008001;
  for (int way = 0; way < 3; ++way) {
    signed_byte(&a, way);
    unsigned_byte(&b, way);
    signed_half(&c, way);
    unsigned_word(&d, way);
  }
  return 0;
}
