// A call that only reads sees each store before it, and one that writes in any way is not taken for such.
#include <stddef.h>

size_t strlen(const char*);
int printf(const char*, ...);

#define APART __attribute__((noinline))

static int cell;

APART static int reads(void) {
  return cell;
}

APART static int reads_through(const int* place) {
  return *place + reads();
}

APART static void writes(void) {
  ++cell;
}

APART static int writes_by_another(int a) {
  if (a) writes();
  return a;
}

APART static int calls_given(void (*given)(void)) {
  given();
  return 0;
}

APART static int odd(int count);

APART static int even(int count) {
  return count == 0 ? 0 : odd(count - 1) + 1;
}

APART static int odd(int count) {
  cell += 10;
  return even(count) * 2;
}

APART static int shrinks(char* text) {
  int total = 0;
  for (int i = 4; i > 0; --i) {
    text[i] = 0;
    total = total * 10 + strlen(text);
  }
  return total;
}

int main(void) {
  int own = 5;
  cell = 1;
  const int first = reads_through(&own);
  own = 7;
  cell = 2;
  const int second = reads_through(&own);
  cell = 3;
  printf("%d %d %d\n", first, second, cell);
  cell = 0;
  writes_by_another(1);
  const int third = cell;
  calls_given(writes);
  const int fourth = cell;
  even(2);
  printf("%d %d %d\n", third, fourth, cell);
  char text[] = "tiles";
  printf("%d\n", shrinks(text));
  return 0;
}
