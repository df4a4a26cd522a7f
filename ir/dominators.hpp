#pragma once

#include <cstdint>

#include "ir/function.hpp"

namespace tessera::ir {

/// Which blocks lie on every path from the entry to another.
class Dominators {
 public:
  explicit Dominators(const Function& function);

  bool is_reachable(BlockId block) const { return subtrees_[block].size > 0; }
  /// A block dominates itself, and every block dominates one that cannot be reached.
  bool dominates(BlockId above, BlockId below) const {
    return !is_reachable(below) || subtrees_[below].first - subtrees_[above].first < subtrees_[above].size;
  }

 private:
  /// A range of the dominator tree's preorder.
  struct Subtree {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };

  IdVector<BlockId, Subtree> subtrees_;
};

}  // namespace tessera::ir
