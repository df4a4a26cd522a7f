// Each pass returns whether it changed something that others may now improve on.
#pragma once

#include "opt/context.hpp"

namespace tessera::opt {

/// Turns variables into values and block parameters.
bool build_ssa(Graph& graph, Context& context);
/// Turns the slots whose address is only used to reach fixed places into variables.
bool split_slots(Graph& graph, Context& context);
/// Folds constants and conditions, rewrites by the algebraic rules, and reuses values and loads.
bool number_values(Graph& graph, Context& context);
bool remove_dead_code(Graph& graph, Context& context);
bool remove_dead_stores(Graph& graph, Context& context);
/// Skips empty blocks, joins straight runs of blocks, and drops parameters that have one value.
bool simplify_branches(Graph& graph, Context& context);
/// Copies a block for the edges that decide its branch.
bool thread_jumps(Graph& graph, Context& context);
/// Copies a loop's first test to before the loop, so that the loop ends with it.
bool rotate_loops(Graph& graph, Context& context);
/// Turns calls of the C library that a few operators can do into those, and ends blocks after calls that
/// never return.
bool expand_known_calls(Graph& graph, Context& context);
bool inline_calls(Graph& graph, Context& context);
bool loop_tail_recursion(Graph& graph, Context& context);
bool mark_tail_calls(Graph& graph, Context& context);
bool hoist_invariants(Graph& graph, Context& context);
/// Gives counters their final values by a formula, and removes the loops that are then idle.
bool close_loops(Graph& graph, Context& context);
/// Widens counters, turns their multiples into counters, and removes those that only count the rounds.
bool reduce_strength(Graph& graph, Context& context);
bool join_byte_loads(Graph& graph, Context& context);
bool convert_ifs(Graph& graph, Context& context);
bool divide_by_constants(Graph& graph, Context& context);
bool extend_at_loads(Graph& graph, Context& context);
/// Moves and copies cheap values to their users, so that they can join their trees.
bool sink_values(Graph& graph, Context& context);
/// Leaves variables behind, so no pass may follow it.
bool separate_fast_paths(Graph& graph, Context& context);

/// Orders the blocks, and gives parameters and their arguments common variables where they can share one.
ir::Function leave_ssa(Graph graph);

/// In nodes that are likely to become instructions.
std::size_t size_of(const Graph& graph);
/// Whether it is worth keeping for `inline_calls`.
bool may_be_inlined(const Graph& graph, const Context& context);

}  // namespace tessera::opt
