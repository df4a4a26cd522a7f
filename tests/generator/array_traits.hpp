#pragma once

#include <vector>

#include "ir/tree_node.hpp"

namespace tessera::testing {

using Nodes = std::vector<ir::TreeNode>;

/// Shows a standalone matcher the trees in an array, whose terminals are its operators' numbers.
template <class Operator>
struct ArrayTraits {
  using Node = std::uint32_t;

  const Nodes* nodes;

  Operator op(Node node) const { return static_cast<Operator>((*nodes)[node].terminal); }
  Node operand(Node node, unsigned position) const { return (*nodes)[node].kids[position]; }
  std::int64_t value(Node node) const { return (*nodes)[node].value; }
};

}  // namespace tessera::testing
