// A compare whose constant comes first is swapped; its branch and its value must both see that.
#include <stdio.h>

#define USE_TWICE(condition)           \
  do {                                 \
    int holds;                         \
    if ((holds = (condition)))         \
      printf(" yes%d", holds);         \
    else                               \
      printf(" no%d", holds);          \
  } while (0)

static void compare(int value, unsigned long wide, double real) {
  USE_TWICE(5 < value);
  USE_TWICE(5 <= value);
  USE_TWICE(5 > value);
  USE_TWICE(5 >= value);
  USE_TWICE(5 < wide);
  USE_TWICE(5 >= wide);
  USE_TWICE(5 < real);
  USE_TWICE(5 >= real);
  putchar('\n');
}

int main(void) {
  for (int value = 4; value <= 6; value++) compare(value, value, value);
  compare(-1, -1, -1);
}
