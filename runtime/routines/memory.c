/* What compiled code asks of a C library, on a machine that has none. */
#include <stddef.h>

void *memmove(void *destination, const void *source, size_t size) {
  char *to = destination;
  const char *from = source;
  if (to <= from) {
    while (size-- != 0) *to++ = *from++;
  } else {
    while (size-- != 0) to[size] = from[size];
  }
  return destination;
}

/* A program's own memmove may call memcpy, so this does not call that. */
void *memcpy(void *destination, const void *source, size_t size) {
  char *to = destination;
  const char *from = source;
  while (size-- != 0) *to++ = *from++;
  return destination;
}

void *memset(void *destination, int byte, size_t size) {
  char *to = destination;
  while (size-- != 0) *to++ = byte;
  return destination;
}

int memcmp(const void *first, const void *second, size_t size) {
  for (const unsigned char *a = first, *b = second; size != 0; size--, a++, b++) {
    if (*a != *b) return *a - *b;
  }
  return 0;
}
