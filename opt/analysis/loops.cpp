#include "opt/analysis/loops.hpp"

namespace tessera::opt {

Loops::Loops(const Graph& graph, const Flow& flow)
    : around_(graph.blocks.size(), LoopId::none), places_(graph.blocks.size(), UINT32_MAX) {
  if (flow.has_cycles()) {
    for (std::size_t rank = flow.order().size(); rank-- > 0;) find_body(flow.order()[rank], flow);
  }
  for (const Loop& loop : loops_) {
    if (loop.parent != LoopId::none) loops_[loop.parent].size += loop.size;
  }

  // A loop takes all its places when its header comes up.
  IdVector<LoopId, std::uint32_t> next_in(loops_.size());
  std::uint32_t next_outside = 0;
  const auto take = [&](LoopId loop, std::uint32_t count) {
    std::uint32_t& next = loop == LoopId::none ? next_outside : next_in[loop];
    return std::exchange(next, next + count);
  };
  blocks_.resize(flow.order().size());
  for (const BlockId block : flow.order()) {
    if (is_header(block)) {
      Loop& loop = loops_[around_[block]];
      next_in[around_[block]] = loop.first = take(loop.parent, loop.size);
      if (loop.parent != LoopId::none) loop.depth = loops_[loop.parent].depth + 1;
    }
    blocks_[places_[block] = take(around_[block], 1)] = block;
  }
}

void Loops::find_body(BlockId header, const Flow& flow) {
  std::vector<BlockId> open;
  for (const Incoming& edge : flow.incoming(header)) {
    if (flow.dominates(header, edge.from)) open.push_back(edge.from);
  }
  if (open.empty()) return;
  const LoopId id = around_[header] = loops_.add({.header = header, .size = 1});
  outer_.add(id);
  while (!open.empty()) {
    BlockId block = open.back();
    open.pop_back();
    if (around_[block] == LoopId::none) {
      around_[block] = id;
      ++loops_[id].size;
    } else {
      const LoopId inner = outermost(around_[block]);
      if (inner == id) continue;
      loops_[inner].parent = outer_[inner] = id;
      loops_[id].is_innermost = false;
      block = loops_[inner].header;
    }
    for (const Incoming& edge : flow.incoming(block)) open.push_back(edge.from);
  }
}

LoopId Loops::outermost(LoopId loop) {
  while (outer_[loop] != loop) loop = outer_[loop] = outer_[outer_[loop]];
  return loop;
}

}  // namespace tessera::opt
