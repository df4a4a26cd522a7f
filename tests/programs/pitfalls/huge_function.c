// Branches and references to literals span far more than a short form reaches.
#include <stdio.h>

#define STEP state = state * 6364136223846793005u + (state >> 60 == 3 ? 1 : 7); real = real * 0.5 + 1.25;
#define TIMES_4(code) code code code code
#define TIMES_4096(code) TIMES_4(TIMES_4(TIMES_4(TIMES_4(TIMES_4(TIMES_4(code))))))

int main(void) {
  unsigned long long state = 1;
  double real = 0;
  for (int round = 0; round < 4; round++) {
    switch (round) {
      case 0: continue;
      case 1: goto end;
      case 2: break;
      default: state ^= 0xff;
    }
    TIMES_4096(STEP)
  end:
    printf("%d %llx %g\n", round, state, real);
  }
}
