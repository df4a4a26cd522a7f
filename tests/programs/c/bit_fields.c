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

static void dump(const void* object, size_t size) {
  for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char*)object)[i]);
  printf("\n");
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
  dump(&s, sizeof s);
  dump(&constant, sizeof constant);
  printf("%llx %d %x\n", (unsigned long long)constant.nine_bytes, constant.seven_bytes, constant.tail);

  struct Neighbours n = {'a', 0, 'z'};
  n.field = -1;
  printf("%c %d %c %d\n", n.before, n.field, n.after, (int)sizeof n);
  return 0;
}
