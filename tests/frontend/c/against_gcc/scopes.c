/* `cleanup`, `__builtin_setjmp` and empty `asm` statements. */
#include <stdio.h>

static void end(int* variable) {
  printf("%d ", *variable);
  *variable = -1;
}
#define GUARD(name, value) int name __attribute__((cleanup(end))) = value

struct Box {
  int contents[5];
};

static void empty(struct Box* box) { box->contents[0] = 0; }

static struct Box boxed(void) {
  __attribute__((cleanup(empty))) struct Box box = {{42}};
  return box;
}

static int leave(int way) {
  GUARD(outer, 1);
  for (GUARD(round, 10); round < 13; round++) {
    char room[round];
    GUARD(inner, 2);
    room[0] = way;
    if (room[0] == 0) continue;
    if (way == 1) break;
    if (way == 2) goto out;
    GUARD(late, 3);
    if (way == 3) return late + outer;
  }
  way = ({
    GUARD(result, 4);
    result;
  });
again:;
  {
    GUARD(repeated, 5);
    if (way++ < 5) goto again;
  }
out:
  return way;
}

static void leave_without_value(int is_early) {
  GUARD(first, 6), second __attribute__((cleanup(end))) = ({
    if (is_early) return;
    7;
  });
}

static void* buffer[5];
__attribute__((noinline)) static void jump(void) { __builtin_longjmp(buffer, 1); }

int main(void) {
  for (int way = 0; way < 5; way++) printf("-> %d\n", leave(way));
  leave_without_value(0), leave_without_value(1);
  printf("%d\n", boxed().contents[0]);

  int values[2] = {1, 2}, *pointer = values, copy;
  __asm__("" : "+r"(*pointer++), "=r"(copy), "+m"(values) : "1"(values[1] + 5), "r"(pointer) : "memory");
  printf("%d %d %d\n", values[0], copy, (int)(pointer - values));

  if (__builtin_setjmp(buffer) == 0) jump();
  puts("back");
}
