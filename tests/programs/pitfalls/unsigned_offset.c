// An unsigned 32-bit constant in an address is not sign-extended.
#include <stdint.h>
#include <stdio.h>

static int load_far(uintptr_t base) {
  return *(int *)(base + 0x80000000u);
}

static void store_farther(uintptr_t base, unsigned index, int value) {
  *(int *)(base + index * sizeof(int) + 0xfffffff0u) = value;
}

static unsigned long long mask(unsigned long long value) {
  return (value & 0xfffffff0u) + 0x80000000u;
}

int main(void) {
  int cells[2] = {11, 22};
  store_farther((uintptr_t)cells - 0xfffffff0u, 1, 33);
  printf("%d %d %llx\n", load_far((uintptr_t)cells - 0x80000000u), cells[1], mask(-1));
}
