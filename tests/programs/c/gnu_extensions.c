// The GNU extensions and attributes that have no test of their own.
#include <stddef.h>
#include <stdio.h>

#define MAX(a, b)             \
  __extension__({             \
    __auto_type left = (a);   \
    typeof(b) right = (b);    \
    left > right ? left : right; \
  })

#define FIND(array, wanted)            \
  ({                                   \
    __label__ found;                   \
    int at = 0;                        \
    for (;; at++) {                    \
      if (array[at] == (wanted)) goto found; \
    }                                  \
  found:                               \
    at;                                \
  })

typedef unsigned Half __attribute__((mode(HI)));
typedef int Loose __attribute__((aligned(1)));
enum __attribute__((packed)) Small { tiny = 200 };
enum Wide { huge = 1LL << 40 };

struct Header {
  char kind;
  int aligned __attribute__((aligned(16)));
  struct {
    short x[3];
  } rows[2];
  char rest[0];
};

#pragma pack(push, 2)
struct Tight {
  char c;
  int i;
};
#pragma pack(pop)

static char page[3] __attribute__((aligned(256)));

int main(int argc, char** argv) {
  (void)argv;
  int i = 1;
  int numbers[] = {4, 5, 6};
  printf("%g", MAX(i++, 0.5));
  printf(" %d %d\n", i, FIND(numbers, 6) + FIND(numbers, 5));

  printf("%d %d %d %d\n", (Half)-1, (int)_Alignof(Loose), (int)sizeof(enum Small), (int)sizeof huge);
  printf("%d %d %d %d\n", (int)offsetof(struct Header, rows[1].x[2]), (int)offsetof(struct Header, rows[argc]),
         (int)sizeof(struct Header), (int)sizeof(struct Tight));
  _Alignas(64) char local = 0;
  printf("%d %d %d\n", (int)((size_t)page % 256), (int)((size_t)&local % 64), (int)__alignof__(page));

  void* bytes = numbers;
  printf("%d %d\n", *(int*)(bytes + sizeof(int)), (int)sizeof(void));
  printf("%d %d %d\n", __builtin_types_compatible_p(int[], const int[2]), __builtin_types_compatible_p(char, signed char),
         (int)sizeof(__builtin_choose_expr(1, (char)0, 0.0)));

  int a = 1, b = 2;
  __asm__ volatile("" : "=r"(a), "=r"(b) : "0"(b), "1"(a) : "memory");
  printf("%d %d\n", a, b);
  return 0;
}
