// Sizes of variable-length arrays, and the release of their stack on every way out of a scope.
#include <stdio.h>

static int calls;
static int counted(int value) {
  calls++;
  return value;
}

static int sum(int rows, int columns, int matrix[rows][columns]) {
  const int length = sizeof *matrix / sizeof **matrix;
  columns = 0;
  int total = 0;
  for (int row = 0; row < rows; row++) {
    for (int column = 0; column < length; column++) total += matrix[row][column];
  }
  return total;
}

static int old_style(n, row) int n; int (*row)[n];
{ return sizeof *row; }

static char* first_seen;
static int moves;
static void note(char* array) {
  if (!first_seen) first_seen = array;
  moves += array != first_seen;
}

static void report(const char* how) {
  printf("%s: moved %d times\n", how, moves);
  first_seen = 0;
  moves = 0;
}

static void leave_scopes(int n) {
  for (int i = 0; i < 5; i++) {
    char a[n];
    note(a);
    if (i % 2) continue;
    char b[n];
    b[0] = 0;
  }
  report("continue");

  for (int i = 0; i < 5; i++) {
    switch (i) {
      default: {
        char a[n];
        note(a);
        if (i) break;
      }
    }
  }
  report("break");

  int round = 0;
again:;
  char a[n];
  note(a);
  if (++round < 5) goto again;
  report("goto");

  for (int i = 0; i < 5; i++) {
    round += ({
      char inner[n];
      note(inner);
      inner[0] = 1;
    });
  }
  report("statement expression");
}

static int keep_alloca(int n) {
  int* kept;
  {
    char array[n];
    array[0] = 5;
    kept = __builtin_alloca(sizeof *kept);
    *kept = array[0];
  }
  volatile char later[4 * n];
  for (int i = 0; i < 4 * n; i++) later[i] = 0;
  return *kept;
}

int main(void) {
  int n = 3;
  typedef int Row[counted(n) + 1];
  n = 2;
  Row matrix[n];
  Row other;
  printf("%d %d %d calls\n", (int)sizeof other, (int)sizeof matrix, calls);
  for (int i = 0; i < 8; i++) matrix[i / 4][i % 4] = i;
  printf("%d %d\n", sum(2, 4, matrix), old_style(4, matrix));

  Row* p = matrix;
  p++;
  printf("%d %d\n", (*p)[1], (int)(p - matrix));
  printf("%d\n", ((int(*)[n])matrix)[2][1]);
  printf("%d", (int)sizeof(char[counted(5)][3]));
  printf(" %d", (int)sizeof matrix[counted(0)]);
  printf(" %d calls\n", calls);

  __typeof__(matrix) same;
  _Alignas(64) char aligned[n];
  printf("%d %d\n", (int)sizeof same, (int)((size_t)aligned % 64));
  leave_scopes(100);
  printf("%d\n", keep_alloca(100));
  return 0;
}
