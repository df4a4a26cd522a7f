#pragma once

#include "opt/analysis/loops.hpp"

namespace tessera::opt {

/// A graph's loops, each of which is entered from one block that leads nowhere else, if it can be.
struct PreparedLoops {
  explicit PreparedLoops(Graph& graph);

  /// `none` for a loop that is entered by an indirect jump.
  BlockId preheader(const Loop& loop) const {
    return graph[loop.header].is_pinned() ? BlockId::none : flow.incoming(loop.header)[0].from;
  }
  bool is_invariant(Value value, const Loop& loop) const {
    return index(value) >= homes.size() || !loops.contains(loop, homes[value]);
  }

  Graph& graph;
  Flow flow;
  Loops loops;
  /// Nodes that are made later are taken to lie outside all loops.
  IdVector<Value, BlockId> homes;
};

}  // namespace tessera::opt
