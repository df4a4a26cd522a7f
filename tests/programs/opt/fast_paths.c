// Ways without a frame and ways with one share their returns, and keep the caller's registers.
int printf(const char*, ...);

#define APART __attribute__((noinline))

static int calls;

APART static int slow(int a) {
  return a * 3 + ++calls;
}

APART static void fill(int* place, int a) {
  place[0] = a;
  place[1] = -a;
}

APART static int shared_return(int a, int b) {
  int result = a + b;
  if (a > b) result = slow(a) + b;
  return result;
}

APART static int two_entrances(int a, int b, int c) {
  const int sum = a + c;
  if (a == 0) return sum;
  if (a == 1) return slow(b) + sum;
  const int product = b * c;
  if (a == 2) return product;
  return slow(product) + product + sum;
}

APART static int slot_only(int a) {
  if (a < 2) return a;
  int pair[2];
  fill(pair, a);
  return pair[0] * 10 + pair[1];
}

APART static int after_loop(int a, int b) {
  while (a > 2) a -= 2;
  return a == 1 ? b : slow(b) - b;
}

APART static int on_the_stack(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
  return a & 1 ? i + j : slow(b + c + d) + e + f + g + h + j;
}

APART static double with_floats(double x, int a) {
  return a < 2 ? x : x * slow(a) + x;
}

int main(void) {
  for (int i = 0; i < 4; ++i) {
    const int a = shared_return(i, 1);
    const int b = two_entrances(i, a, 5);
    const int c = slot_only(i);
    const int d = after_loop(i + 4, b);
    const int e = on_the_stack(i, a, b, c, d, 6, 7, 8, 9, 10);
    printf("%d %d %d %d %d %g\n", a, b, c, d, e, with_floats(0.5, i));
  }
  return 0;
}
