// Two shifts make a rotation only if they have one operand, fill with zeros, and their counts add up.
#include <stdint.h>

int printf(const char*, ...);

#define APART __attribute__((noinline))

#define SHIFTS(name, type, signed_type, width)                                                        \
  APART static void name(type a, type b, unsigned count) {                                            \
    const type results[] = {                                                                          \
        a << 3 | a >> (width - 3),                                                                    \
        a >> 1 ^ a << (width - 1),                                                                    \
        (a << 5) + (a >> (width - 5)),                                                                \
        a << (count & (width - 1)) | a >> (-count & (width - 1)),                                     \
        a >> (count & (width - 1)) | a << (-count & (width - 1)),                                     \
        a << (count & (width - 1)) ^ a >> (-count & (width - 1)),                                     \
        a << 3 | a >> (width - 4),                                                                    \
        a << 3 | b >> (width - 3),                                                                    \
        a << 3 | (type)((signed_type)a >> (width - 3)),                                               \
    };                                                                                                \
    for (int i = 0; i < 9; ++i) printf("%llx%c", (unsigned long long)results[i], i < 8 ? ' ' : '\n'); \
  }

SHIFTS(bytes, uint8_t, int8_t, 8)
SHIFTS(halves, uint16_t, int16_t, 16)
SHIFTS(words, uint32_t, int32_t, 32)
SHIFTS(longs, uint64_t, int64_t, 64)

int main(void) {
  for (unsigned count = 0; count < 100; count += 33) {
    bytes(0x96, 0x21, count);
    halves(0x9234, 0x4321, count);
    words(0x92345678, 0x43218765, count);
    longs(0x923456789ABCDEF1, 0x4321876543218765, count);
  }
  return 0;
}
