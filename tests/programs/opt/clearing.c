// A loop that clears an array clears just what it would, and leaves its counters as it would.
int printf(const char*, ...);

#define APART __attribute__((noinline))

static unsigned char bytes[300];
static int words[8];
static double numbers[4];

APART static int upward(int* place, int first, int end) {
  int i;
  for (i = first; i < end; ++i) place[i] = 0;
  return i;
}

APART static int* by_pointer(int* place, unsigned count) {
  while (count--) *place++ = 0;
  return place;
}

APART static void every_other(int* place, long count) {
  for (long i = 0; i < count; i += 2) place[i] = 0;
}

APART static void some(int* place, long count) {
  for (long i = 0; i < count; ++i) {
    if (place[i] & 1) place[i] = 0;
  }
}

/* The loop clears its own limit. */
APART static void up_to(int* place, const int* count) {
  for (int i = 0; i < *count; ++i) place[i] = 0;
}

/* With a count of 0, the counter goes all the way round. */
APART static void wrapping(unsigned char* place, unsigned char count) {
  do *place++ = 0;
  while (--count);
}

APART static void negative_zeros(double* place, long count) {
  for (long i = 0; i < count; ++i) place[i] = -0.0;
}

static void show_and_refill(long result) {
  for (int i = 0; i < 8; ++i) {
    printf("%d ", words[i]);
    words[i] = i + 3;
  }
  printf("-> %ld\n", result);
}

int main(void) {
  show_and_refill(0);
  show_and_refill(upward(words, 2, 5));
  show_and_refill(upward(words, 5, 2));
  show_and_refill(upward(words + 4, -3, 0));
  show_and_refill(by_pointer(words + 1, 3) - words);
  show_and_refill(by_pointer(words, 0) - words);
  every_other(words, 5);
  show_and_refill(0);
  some(words + 1, 6);
  show_and_refill(0);
  up_to(words, &words[2]);
  show_and_refill(0);
  for (int i = 0; i < 300; ++i) bytes[i] = 1;
  wrapping(bytes + 1, 0);
  printf("%d %d %d %d\n", bytes[0], bytes[1], bytes[256], bytes[257]);
  negative_zeros(numbers, 3);
  printf("%g %g\n", numbers[2], numbers[3]);
  return 0;
}
