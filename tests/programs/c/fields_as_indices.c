/* Decodes words as an interpreter does: bit-fields of them index tables and choose labels. */
int printf(const char *, ...);

struct pair {
  int first, second;
};

static struct pair pairs[16];

static int run(const unsigned *code, struct pair *base) {
  static void *const labels[] = {&&stop, &&add, &&swap, &&stop};
  int total = 0;
  unsigned word = *code++;
  goto *labels[word & 3];
add:
  total += base[(int)(word >> 4 & 15)].second + base[word >> 28 & 15].first;
  word = *code++;
  goto *labels[word & 3];
swap: {
  struct pair *chosen = base + (word >> 8 & 15);
  int first = chosen->first;
  chosen->first = chosen->second;
  chosen->second = first;
  word = *code++;
  goto *labels[word & 3];
}
stop:
  return total;
}

int main(void) {
  static const unsigned code[] = {0xF0000FF5, 0x00000F02, 0xF0000031, 0x0FFFFF0D, 0xFFFFFFFF};
  for (int i = 0; i < 16; ++i) pairs[i] = (struct pair){i, 100 * i + 7};
  printf("%d\n", run(code, pairs));
  return 0;
}
