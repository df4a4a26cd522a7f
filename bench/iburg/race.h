/* The trees of the race, as iburg's interface asks for them. */
#include <assert.h>
#include <stddef.h>
#include <stdio.h>

#define STATE_TYPE void*
typedef struct Tree {
  int op;
  struct Tree* kids[2];
  STATE_TYPE state;
} Tree, *NODEPTR_TYPE;

#define OP_LABEL(p) ((p)->op)
#define LEFT_CHILD(p) ((p)->kids[0])
#define RIGHT_CHILD(p) ((p)->kids[1])
#define STATE_LABEL(p) ((p)->state)
#define PANIC printf

/* The fastest allocator that a user of iburg could have: one buffer, used again for each tree. */
extern char arena[];
extern char* arena_next;
#define ALLOC(n) ((void*)((arena_next += (n)) - (n)))

#define NO_COVER 1000000000L

typedef struct {
  void (*label_all)(Tree* const* trees, int count);
  /* Mixes the rules of the cover into the hash. */
  long (*cost_of)(Tree* tree, int goal, unsigned long* hash);
} Contestant;
