/* One matcher behind the race's interface. MATCHER is its generated file, and CONTESTANT its name. */
#include "race.h"

#include MATCHER

static void label_all(Tree* const* trees, int count) {
  for (int at = 0; at < count; ++at) {
    arena_next = arena;
    burm_label(trees[at]);
  }
}

static long cost_of(Tree* tree, int goal, unsigned long* hash) {
  const int rule = burm_rule(STATE_LABEL(tree), goal);
  if (rule == 0) return NO_COVER;
  *hash = *hash * 1000003 + rule;
  Tree* kids[16];
  burm_kids(tree, rule, kids);
  long cost = burm_cost[rule][0];
  for (int kid = 0; burm_nts[rule][kid] != 0; ++kid) cost += cost_of(kids[kid], burm_nts[rule][kid], hash);
  return cost;
}

const Contestant CONTESTANT = {label_all, cost_of};
