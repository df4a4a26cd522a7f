// Loads, stores, promotions and layout of bit-fields.
#include <stdio.h>
#include <string.h>

struct Mixed {
  int negative : 3;
  unsigned positive : 3;
  _Bool flag : 1;
  unsigned whole : 32;
  long long wide : 40;
};

struct __attribute__((packed)) Straddling {
  unsigned char head : 5;
  unsigned long long nine_bytes : 64;
  int seven_bytes : 27;
  unsigned tail : 24;
};

struct Neighbours {
  char before;
  int field : 12;
  char after;
};

#define TYPE_OF(x) _Generic((x), int: "int", unsigned: "unsigned", default: "other")

static struct Straddling constant = {21, 0x0123456789abcdefULL, -5, 0xabcdef};

// Fields are filled from the lowest bit of a byte on a little-endian machine, and from the highest otherwise.
static void check_layout(const struct Straddling* object) {
  const char* const expected = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
                                   ? "\xf5\xbd\x79\x35\xf1\xac\x68\x24\x60\xff\xff\xff\xef\xcd\xab"
                                   : "\xa8\x09\x1a\x2b\x3c\x4d\x5e\x6f\x7f\xff\xff\xfb\xab\xcd\xef";
  printf("layout: %zu %d\n", sizeof *object, memcmp(object, expected, sizeof *object));
}

int main(void) {
  struct Mixed m = {-1, 7, 2, 4000000000u, -2};
  printf("%d %d %d %u %lld\n", m.negative, m.positive, m.flag, m.whole, (long long)m.wide);
  printf("an assignment has the stored value: %d", m.negative = 5);
  printf(" %d\n", m.positive = 9);
  printf("wrapping: %d", m.positive -= 2);
  printf(" %d", m.positive++);
  printf(" %d\n", m.positive);
  printf("promotion: %s %s %d\n", TYPE_OF(m.positive + 0), TYPE_OF(m.whole + 0), m.positive - 1 < 0);
  m.positive = 6;
  m.positive /= -3;
  m.flag--;
  printf("computed as int: %d %d\n", m.positive, m.flag);

  struct Straddling s;
  memset(&s, 0, sizeof s);
  s.head = 21;
  s.nine_bytes = 0x0123456789abcdefULL;
  s.seven_bytes = -5;
  s.tail = 0xabcdef;
  check_layout(&s);
  check_layout(&constant);
  printf("%llx %d %x\n", (unsigned long long)constant.nine_bytes, constant.seven_bytes, constant.tail);

  struct Neighbours n = {'a', 0, 'z'};
  n.field = -1;
  printf("%c %d %c %d\n", n.before, n.field, n.after, (int)sizeof n);
  return 0;
}
