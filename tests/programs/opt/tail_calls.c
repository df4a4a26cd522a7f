// A call that ends a function may reuse its frame, unless the callee can still reach into that.
int printf(const char*, ...);
int puts(const char*);

#define APART __attribute__((noinline))

APART int is_odd(unsigned n);
APART int is_even(unsigned n) { return n == 0 ? 1 : is_odd(n - 1); }
APART int is_odd(unsigned n) { return n == 0 ? 0 : is_even(n - 1); }

APART unsigned gcd(unsigned a, unsigned b) { return b == 0 ? a : gcd(b, a % b); }
APART int subtract(int a, int b) { return a - b; }
APART int swapped(int (*function)(int, int), int a, int b) { return function(b, a); }
APART int say(const char* text) { return puts(text); }
APART int say_number(int number) { return printf("%d\n", number); }

APART int read_after_work(const int* place) {
  volatile int work[8];
  for (int i = 0; i < 8; ++i) work[i] = -1;
  return *place + work[3];
}

APART int lend(int value) {
  int own = value;
  return read_after_work(&own);
}

APART int ten(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
  return a + 2 * b + c + d + e + f + g + 3 * h + 5 * i + 7 * j;
}

APART int to_ten(int a) { return ten(a, a + 1, 2, 3, 4, 5, 6, a + 7, a + 8, a + 9); }
APART signed char narrow(int a) { return (signed char)subtract(a, 1); }

int main(void) {
  printf("%d %d %u\n", is_even(1001), is_odd(77), gcd(1071, 462));
  printf("%d %d %d %d\n", swapped(subtract, 1, 10), lend(43), to_ten(1), narrow(200));
  say("said");
  say_number(5);
  return 0;
}
