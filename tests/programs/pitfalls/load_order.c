// A load is not moved past a store or a call, nor repeated for a second user.
#include <stdio.h>

static int cell;

static int bump(void) {
  return cell += 100;
}

static int exchange(int *a, int *b) {
  int old = *a;
  *b = 50;
  return old + *a;
}

static int post_increment(int *a, int *b) {
  return (*a)++ + 1000 * (b != 0);
}

static int across_call(int *a) {
  return ({ int old = *a; bump(); old; }) - 1;
}

static int compare_then_store(int *a, int *b) {
  int is_small = *a < 10;
  *b = 20;
  return is_small ? is_small + *a : -1;
}

static int stale_update(int *a, int *b) {
  int sum = *a + 1;
  *b = 70;
  return *a = sum;
}

int main(void) {
  cell = 1;
  printf("%d\n", exchange(&cell, &cell));
  printf("%d\n", post_increment(&cell, &cell));
  printf("%d\n", across_call(&cell));
  cell = 2;
  printf("%d\n", compare_then_store(&cell, &cell));
  printf("%d\n", stale_update(&cell, &cell));
  printf("%d\n", cell);
}
