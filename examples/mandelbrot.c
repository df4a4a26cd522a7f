// Draws the Mandelbrot set with characters. An argument, if given, is the width.
#include <stdio.h>
#include <stdlib.h>

struct complex_number {
  double real, imaginary;
};

static const char shades[] = " .:-=+*#%@";
enum { most_steps = 40 };

static struct complex_number step(struct complex_number z, struct complex_number c) {
  return (struct complex_number){z.real * z.real - z.imaginary * z.imaginary + c.real,
                                 2 * z.real * z.imaginary + c.imaginary};
}

static int steps_to_escape(struct complex_number c) {
  struct complex_number z = {0, 0};
  int steps = 0;
  while (steps < most_steps && z.real * z.real + z.imaginary * z.imaginary <= 4) {
    z = step(z, c);
    steps++;
  }
  return steps;
}

int main(int argc, char **argv) {
  const int width = argc > 1 ? atoi(argv[1]) : 72;
  const int half_height = width / 7;
  for (int row = -half_height; row <= half_height; row++) {
    for (int column = 0; column < width; column++) {
      const struct complex_number c = {3.0 * column / width - 2.2, 7.5 * row / width};
      putchar(shades[steps_to_escape(c) * (sizeof shades - 2) / most_steps]);
    }
    putchar('\n');
  }
  return 0;
}
