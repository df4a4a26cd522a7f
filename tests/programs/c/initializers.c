// Each initialiser is used for a static object and for an automatic one, which must agree.
#include <stdio.h>

struct Point {
  int x, y;
};
struct Shape {
  struct Point corners[2];
  char name[8];
};
union Either {
  int number;
  struct {
    char low, high;
  } bytes;
};
struct Nested {
  int first;
  struct {
    int inner;
    union {
      int a;
      char b;
    };
  };
  int : 7;
  int last;
};

// The words after the first `int_count` are made of characters, and read with the first of them lowest.
static void dump_mixed(const void* object, size_t size, size_t int_count) {
  for (size_t i = 0; i < size / sizeof(int); i++) {
    const unsigned char* c = (const unsigned char*)object + i * sizeof(int);
    printf(" %x", i < int_count ? ((const int*)object)[i] : c[0] | c[1] << 8 | c[2] << 16 | c[3] << 24);
  }
  printf("\n");
}

static void dump(const void* object, size_t size) {
  dump_mixed(object, size, size);
}

#define BOTH(...) BOTH_MIXED(-1, __VA_ARGS__)
#define BOTH_MIXED(int_count, type, suffix, ...)         \
  do {                                                   \
    static type lasting suffix = __VA_ARGS__;            \
    type automatic suffix = __VA_ARGS__;                 \
    printf("%s\n", #__VA_ARGS__);                        \
    dump_mixed(&lasting, sizeof lasting, int_count);     \
    dump_mixed(&automatic, sizeof automatic, int_count); \
  } while (0)

struct Counted {
  int count;
  int items[];
};
static struct Counted flexible = {3, {4, 5, 0}};
static int after_flexible = 9;

static int table[4] = {1, 2, 3, 4};
static int* addresses[] = {table, &table[2], table + 3, [1] = &table[1], &(int){7}};
static const int limit = 6;
static int folded[] = {limit * 2, "abc"[1], &table[3] - table, !table, (int)2.9, __builtin_strlen("four")};
static struct Point from_literal = (struct Point){8, 9};

static int calls;
static int next(void) { return ++calls; }

int main(void) {
  BOTH(int, [], {1, [4] = 5, 6, [1] = 2});
  BOTH(int, [2][3], {1, 2, 3, 4});
  BOTH(int, [2][3], {{1}, [1][1] = 5, 6});
  BOTH(int, [2][2], {{1, 2}, {3, 4}, [0] = {7}});
  BOTH(int, [6], {[0 ... 4] = 7, [2] = 0});
  BOTH(int, [20], {[0 ... 18] = 3});
  BOTH(struct Point, [3], {[0 ... 2] = {1, 2}, [0 ... 1].y = 5});
  BOTH_MIXED(4, struct Shape, , {1, 2, 3, 4, "box"});
  BOTH_MIXED(4, struct Shape, , {.name = "long one", .name = {"a"}, .corners[1].x = 3, 4});
  BOTH_MIXED(4, struct Shape, , {.name = "abc", .name[1] = 'X'});
  BOTH_MIXED(0, union Either, , {.number = -1, .bytes.high = 2, .bytes.low = 1});
  BOTH(struct Nested, , {.a = 3, 4, .inner = 2});
  BOTH(int, , {5});
  BOTH(struct Point, [2], {[1] = (struct Point){.y = 3}});
  BOTH(union Either, , (union Either)6);
  BOTH(int, , sizeof((int[]){calls, calls}));

  printf("%d %d %d %d\n", flexible.items[0], flexible.items[1], flexible.items[2], after_flexible);
  printf("%d %d %d\n", *addresses[0], *addresses[1], *addresses[2]);
  dump(folded, sizeof folded);
  dump(&from_literal, sizeof from_literal);

  int once[3] = {[0 ... 2] = next()};
  dump(once, sizeof once);
  struct Point p = {1, 2};
  struct Shape copied = {{p, [1].y = p.x}, ""};
  dump(&copied, sizeof copied);
  p = (struct Point){p.y, p.x};
  dump(&p, sizeof p);

  for (int round = 0; round < 2; round++) {
    int* fresh = (int[3]){round};
    printf("%d %d\n", fresh[0], fresh[2]);
    fresh[2] = 5;
  }
  return 0;
}
