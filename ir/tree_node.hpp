// What matchers work on. A forest is one array of nodes, operands before users, which trees may share. Node 0
// is no tree: it stands for every operand that an operator lacks.
#pragma once

#include <array>
#include <cstdint>

#include "ir/terminal.hpp"

namespace tessera::ir {

struct TreeNode {
  Terminal terminal = 0;
  Type type = Type::none;
  Type source = Type::none;
  std::array<std::uint32_t, 3> kids{};
  std::int64_t value = 0;
};

/// No store happens within one tree, so equal subtrees have equal values.
inline bool are_equal_trees(const TreeNode* nodes, std::uint32_t a, std::uint32_t b) {
  if (a == b) return true;
  const TreeNode& left = nodes[a];
  const TreeNode& right = nodes[b];
  return left.terminal == right.terminal && left.value == right.value &&
         are_equal_trees(nodes, left.kids[0], right.kids[0]) &&
         are_equal_trees(nodes, left.kids[1], right.kids[1]) &&
         are_equal_trees(nodes, left.kids[2], right.kids[2]);
}

inline constexpr std::uint16_t no_production = 0xFFFF;

}  // namespace tessera::ir
