/* Usage: race ROUNDS < TREES
   A tree is each node's operator and operand count, parents first. Prints the best time a node of iburg, tables
   and dp in nanoseconds, then the number of nodes, and on how many trees iburg's cover is dearer than ours, and differs at all. */
#include "race.h"

#include <stdlib.h>
#include <time.h>

enum { node_limit = 1 << 22, contestant_count = 3 };

extern const Contestant iburg, tables, dp;
static const Contestant* const contestants[contestant_count] = {&iburg, &tables, &dp};

_Alignas(64) char arena[1 << 24];
char* arena_next;

static Tree nodes[node_limit];
static Tree* trees[node_limit];
static int node_count, tree_count, dearer_count, different_count;

/* Operands lie before their users, as a compiler would allocate them. */
static Tree* read_tree(void) {
  Tree tree = {0};
  int operand_count = 0;
  if (scanf("%d %d", &tree.op, &operand_count) != 2) return NULL;
  for (int position = 0; position < operand_count; ++position) tree.kids[position] = read_tree();
  if (node_count == node_limit) abort();
  nodes[node_count] = tree;
  return &nodes[node_count++];
}

static void compare_covers(void) {
  for (int at = 0; at < tree_count; ++at) {
    long costs[contestant_count];
    unsigned long hashes[contestant_count] = {0};
    for (int who = 0; who < contestant_count; ++who) {
      contestants[who]->label_all(&trees[at], 1);
      costs[who] = contestants[who]->cost_of(trees[at], 1, &hashes[who]);
    }
    if (costs[1] > costs[0] || hashes[1] != hashes[2] || costs[1] >= NO_COVER) {
      fprintf(stderr, "tree %d costs %ld by iburg, %ld by tables, %ld by dp\n", at, costs[0], costs[1], costs[2]);
      exit(1);
    }
    dearer_count += costs[0] > costs[1];
    different_count += hashes[0] != hashes[1];
  }
}

static double cpu_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

int main(int count, char** arguments) {
  const int rounds = count > 1 ? atoi(arguments[1]) : 1;
  while ((trees[tree_count] = read_tree()) != NULL) ++tree_count;
  compare_covers();

  double best[contestant_count];
  for (int round = 0; round < rounds; ++round) {
    for (int who = 0; who < contestant_count; ++who) {
      const double start = cpu_nanoseconds();
      contestants[who]->label_all(trees, tree_count);
      const double time = (cpu_nanoseconds() - start) / node_count;
      if (round == 0 || time < best[who]) best[who] = time;
    }
  }
  printf("%f %f %f %d %d %d\n", best[0], best[1], best[2], node_count, dearer_count, different_count);
  return 0;
}
