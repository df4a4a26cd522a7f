#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "generator/chains.hpp"
#include "ir/tree_node.hpp"

namespace tessera::generator {

/// A node, and the nonterminal that it must be.
struct Goal {
  std::uint32_t node;
  unsigned nonterminal;
};

/// Why a production does not match.
struct Mismatch {
  enum Cause { terminal, condition, nonterminal, guard };

  Cause cause;
  std::uint32_t node;
  const mdesc::Pattern* pattern;
  const mdesc::Guard* failed_guard = nullptr;
};

/// The `dp` matcher, run straight from the grammar. It chooses as the generated matchers do.
class Labeller {
 public:
  explicit Labeller(const mdesc::Grammar& grammar);

  /// The nodes must last as long as their labels are asked for.
  void label(std::span<const ir::TreeNode> nodes);
  const Best& best(Goal goal) const { return best_[goal.node * count_ + goal.nonterminal]; }

  std::optional<Mismatch> mismatch(const mdesc::Production& production, std::uint32_t node) const;
  /// Of a production that matches there, with the cheapest covers below it.
  std::uint64_t cost_of(const mdesc::Production& production, std::uint32_t node) const;
  /// What the pattern's nonterminals stand on, from left to right, without repeats.
  std::vector<Goal> goals_of(const mdesc::Pattern& pattern, std::uint32_t node) const;

 private:
  void label_node(std::uint32_t node);
  std::optional<Mismatch> mismatch(const mdesc::Pattern& pattern, std::uint32_t node) const;
  std::uint64_t cost_below(const mdesc::Pattern& pattern, std::uint32_t node) const;

  const mdesc::Grammar& grammar_;
  std::size_t count_;
  ChainRules chains_;
  std::vector<std::vector<unsigned>> productions_by_terminal_;
  std::span<const ir::TreeNode> nodes_;
  std::vector<Best> best_;
};

std::uint32_t follow(std::span<const ir::TreeNode> nodes, std::uint32_t root, const mdesc::Path& path);
bool holds(const mdesc::Guard& guard, std::span<const ir::TreeNode> nodes, std::uint32_t root,
           const mdesc::Grammar& grammar);

}  // namespace tessera::generator
