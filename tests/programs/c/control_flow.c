// Jumps into and out of every statement, and dead code that names undefined functions.
#include <stdio.h>

void never_defined(void);

static int trace(int value) {
  printf("%d ", value);
  return value;
}

static void copy(char* to, const char* from, int count) {
  int rounds = (count + 2) / 3;
  switch (count % 3) {
    case 0:
      do {
        *to++ = *from++;
        case 2: *to++ = *from++;
        case 1: *to++ = *from++;
      } while (--rounds > 0);
  }
}

static const char* classify(unsigned long long value) {
  switch (value) {
    case 0:
    case 2 ... 9: return "small";
    case 0x7fffffffffffffff ... 0x8000000000000001: return "middle";
    default:
    case 1: return "other";
    case -1: return "greatest";
  }
}

static void enter_dead_code(int where) {
  if (where == 1) goto in_if;
  if (where == 2) goto in_loop;
  if (0) {
    never_defined();
  in_if:
    trace(1);
  } else {
    trace(0);
  }
  while (0) {
    never_defined();
  in_loop:
    trace(2);
  }
}

static int run(const char* code) {
  static void* const operations[] = {&&stop, &&increment, &&twice};
  int value = 0;
  goto* operations[*code++ - '0'];
increment:
  value++;
  goto* operations[*code++ - '0'];
twice:
  value *= 2;
  goto* operations[*code++ - '0'];
stop:
  return value;
}

int main(void) {
  char text[8] = "";
  copy(text, "abcdefg", 5);
  printf("%s\n", text);
  printf("%s %s %s %s\n", classify(5), classify(1ull << 63), classify(10), classify(-1));
  for (int where = 0; where < 3; where++) enter_dead_code(where);
  printf("\n%d\n", run("112120"));

  trace(0) && trace(1);
  trace(2) || trace(3);
  if (!(trace(4) && !trace(0)) || (trace(5) ? trace(0) : trace(6))) trace(7);
  printf("%d\n", (trace(8), trace(0)) ?: trace(9) ?: trace(10));
  0 && (never_defined(), 1);
  while (0) {
    switch (trace(0)) {
      case 0: never_defined();
    }
  }
  sizeof(int) == 1 ? never_defined() : (void)0;

  int i = 0;
  do {
    if (i == 1) continue;
    if (i == 3) break;
    trace(i);
  } while (++i < 9);
  for (double step = 0.5; step; step -= 0.25) trace(step * 4);
  printf("\n");
}
