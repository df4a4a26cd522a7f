/* With aliases, which the interpreter knows too. */
#include <stdio.h>

__attribute__((constructor)) static void last(void) { puts("constructor"); }
__attribute__((constructor(2000), destructor(2000))) static inline void both(void) { puts("2000"); }
__attribute__((constructor(300))) void first(void) { puts("constructor 300"); }
__attribute__((destructor(300))) void final(void) { puts("destructor 300"); }
__attribute__((destructor)) static void early(void) { puts("destructor"); }

static int hidden_count = 1;
extern int count __attribute__((alias("hidden_count")));
static int twice(int value) { return 2 * value; }
int doubled(int) __attribute__((weak, alias("twice")));
int redoubled(int) __attribute__((alias("doubled")));
static int local(int) __attribute__((weakref("twice")));
static int absent(void) __attribute__((weakref("nobody_defines_this")));

#pragma weak missing
void missing(void);
int original(void) { return 8; }
#pragma weak renamed = original
int renamed(void);

int main(void) {
  hidden_count = 2;
  count += 3;
  printf("%d %d %d %d\n", hidden_count, twice(1), redoubled(4), local(5));
  printf("%d %d %d\n", absent != 0, missing != 0, renamed());
}
