#include <stdint.h>
#include <stdio.h>

#define LISTED __attribute__((used, section("list" "ed")))
static const int first LISTED = 1;
const int second LISTED = 20;
extern const int __start_listed[], __stop_listed[];
extern const char __start_own_code[];

__attribute__((section("own_code"))) int placed(void) { return 1; }
__attribute__((aligned(256))) static int aligned(void) { return 2; }

int main(void) {
  static const int third LISTED = 300;
  int total = 0;
  for (const int* entry = __start_listed; entry != __stop_listed; entry++) total += *entry;
  volatile uintptr_t addresses[] = {(uintptr_t)placed, (uintptr_t)aligned};
  printf("%d %d %d\n", total, addresses[0] == (uintptr_t)__start_own_code, (int)(addresses[1] % 256));
}
