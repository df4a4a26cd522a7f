#include "string.h"

size_t strlen(const char *text) {
  size_t size = 0;
  while (text[size] != 0) size++;
  return size;
}

int strcmp(const char *first, const char *second) {
  while (*first != 0 && *first == *second) first++, second++;
  return (unsigned char)*first - (unsigned char)*second;
}
