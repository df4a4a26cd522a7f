#include "codegen/lower/block_graph.hpp"

namespace tessera::codegen {

using ir::BlockId;

void BlockGraph::analyse(const ir::Function& function) {
  // Going backward resolves a whole run of forward jumps; a loop of jumps ends at one of its own blocks.
  destinations_.resize(function.blocks.size());
  for (const BlockId block : function.order) destinations_[block] = block;
  for (auto block = function.order.rbegin(); block != function.order.rend(); ++block) {
    const ir::Node& last = function.terminator(*block);
    const bool only_jumps = function.blocks[*block].first + 1 == function.blocks[*block].end &&
                            last.op == ir::Op::jump && last.list_size() == 0;
    if (only_jumps) destinations_[*block] = destinations_[last.jump_target()];
  }

  is_reached_.assign(function.blocks.size(), 0);
  const auto reach = [&](BlockId block) {
    if (std::exchange(is_reached_[block], 1) == 0) pending_.push_back(block);
  };
  const auto is_named = [&](BlockId block) { return function.blocks[block].symbol != ir::SymbolId::none; };
  bool jumps_indirectly = false;
  reach(function.order[0]);
  while (!pending_.empty()) {
    const ir::Node& last = function.terminator(pending_.back());
    pending_.pop_back();
    function.for_each_target(last, [&](BlockId target) { reach(destinations_[target]); });
    if (last.op != ir::Op::jump_indirect || std::exchange(jumps_indirectly, true)) continue;
    for (const BlockId block : function.order) {
      if (is_named(block)) reach(block);
    }
  }

  needed_.clear();
  stranded_.clear();
  for (const BlockId block : function.order) {
    if (is_reached_[block] != 0) needed_.push_back(block);
    if (is_reached_[block] == 0 && is_named(block)) stranded_.push_back(block);
  }
}

}  // namespace tessera::codegen
