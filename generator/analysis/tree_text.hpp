// Trees, patterns and guards as descriptions write them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "ir/tree_node.hpp"
#include "mdesc/grammar.hpp"

namespace tessera::generator {

using Nodes = std::vector<ir::TreeNode>;

/// What follows the operator of a node without operands, if anything.
using LeafText = std::function<std::string(const ir::TreeNode&)>;

std::string terminal_text(ir::Terminal terminal, const mdesc::Grammar& grammar);
/// Several terminals of one operator, with a set where their types differ: `add.{i8,i16}`.
std::string terminals_text(std::span<const ir::Terminal> terminals, const mdesc::Grammar& grammar);

/// Numbers for constants, and made-up names for registers, symbols and slots.
LeafText plain_leaves(const mdesc::Grammar& grammar);
std::string node_text(const ir::TreeNode& node, const mdesc::Grammar& grammar, const LeafText& leaves);
std::string tree_text(std::span<const ir::TreeNode> nodes, std::uint32_t root, const mdesc::Grammar& grammar,
                      const LeafText& leaves);

/// The left side and the pattern, without types.
std::string production_text(const mdesc::Production& production, const mdesc::Grammar& grammar);
/// Local N is called `names[N]`.
std::string condition_text(const mdesc::Expression& condition, std::span<const std::string> names,
                           const mdesc::Grammar& grammar);

}  // namespace tessera::generator
