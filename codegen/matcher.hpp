// What generated matchers work on. A forest is one array of nodes, operands before users, which trees may
// share. Node 0 is no tree: it stands for every operand that an operator lacks.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/terminal.hpp"
#include "support/arithmetic.hpp"

namespace tessera::codegen {

struct TreeNode {
  ir::Terminal terminal = 0;
  ir::Type type = ir::Type::none;
  ir::Type source = ir::Type::none;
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

// The table-driven matcher

/// A state in the low half. The high half is the row of choices: the best production for each nonterminal.
using Transition = std::uint32_t;
/// Marks a transition that depends on a guard or a third operand. The other bits say where its outcomes
/// start.
inline constexpr Transition undecided = 1U << 31;

constexpr std::uint16_t state_of(Transition label) {
  return label;
}

struct TerminalTables {
  std::uint32_t rows;  ///< Where to find, by the second operand's state, the start of a row of transitions.
  std::uint32_t value_limit;  ///< 0 unless it is a leaf whose small values index that row.
};

/// The first operand's state indexes the row. It is usually the last to be known, and so waits for one load
/// only. The branch is rarely taken: for large constants, `select`, and stores that may update in place.
template <const TerminalTables* terminals, const std::uint32_t* rows, const Transition* transitions,
          const Transition* outcomes, auto outcome, std::int64_t least_small_value>
void label_with(std::span<const TreeNode> nodes, Transition* labels) {
  const auto label = [&](const TreeNode& node) __attribute__((always_inline)) {
    const TerminalTables& tables = terminals[node.terminal];
    const std::size_t by_value =
        std::min<std::uint64_t>(arithmetic::subtract(node.value, least_small_value), tables.value_limit);
    const std::size_t row = rows[tables.rows + state_of(labels[node.kids[1]])];
    const Transition found = transitions[by_value + row + state_of(labels[node.kids[0]])];
    if (found < undecided) [[likely]]
      return found;
    return outcomes[found - undecided + outcome(nodes.data(), labels, node)];
  };

  // A node takes so few instructions that those of the loop itself count.
  constexpr std::size_t stride = 8;
  labels[0] = 0;
  std::size_t at = 1;
  for (; at + stride <= nodes.size(); at += stride) {
#pragma GCC unroll 8
    for (std::size_t step = 0; step < stride; ++step) labels[at + step] = label(nodes[at + step]);
  }
  for (; at < nodes.size(); ++at) labels[at] = label(nodes[at]);
}

// Dynamic programming at each node

/// A cost above a production's 16-bit number, so that the least of two is the cheaper, or else the earlier.
using Derivation = std::uint64_t;

constexpr Derivation derivation(std::uint64_t cost, std::uint16_t production) {
  // Counting from 1 keeps `no_derivation` ahead of whatever is derived from it for free.
  return cost << 16 | static_cast<std::uint16_t>(production + 1);
}

/// Large enough for any tree that fits in memory, and small enough to add up over a pattern's leaves.
inline constexpr Derivation no_derivation = derivation(std::uint64_t{1} << 40, no_production);

constexpr Derivation cost_part(Derivation best) {
  return best & ~Derivation{0xFFFF};
}

template <std::size_t count>
void clear_derivations(Derivation* best) {
  static constexpr auto none = [] {
    std::array<Derivation, count> all{};
    all.fill(no_derivation);
    return all;
  }();
  std::copy(none.begin(), none.end(), best);
}

inline void try_chain(Derivation& best, Derivation source_cost, unsigned cost, std::uint16_t production) {
  const Derivation offered = source_cost + derivation(cost, production);
  best = offered < cost_part(best) ? offered : best;
}

template <ir::Terminal... terminals>
constexpr bool is_one_of(ir::Terminal terminal) {
  return ((terminal == terminals) || ...);
}

// Either of them

struct Matcher {
  unsigned nonterminal_count = 0;
  void (*label_by_dp)(std::span<const TreeNode>, Derivation*) = nullptr;
  /// Null if the description's states do not close.
  void (*label_by_tables)(std::span<const TreeNode>, Transition*) = nullptr;
  const std::uint16_t* choices = nullptr;
};

/// The cheapest production for each nonterminal at each node of a forest.
class Labelling {
 public:
  Labelling(const Matcher& matcher, bool use_dp)
      : matcher_(matcher), uses_dp_(use_dp || matcher.label_by_tables == nullptr) {}

  void label(std::span<const TreeNode> nodes) {
    if (uses_dp_) {
      derivations_.resize(std::max(derivations_.size(), nodes.size() * matcher_.nonterminal_count));
      matcher_.label_by_dp(nodes, derivations_.data());
    } else {
      labels_.resize(std::max(labels_.size(), nodes.size()));
      matcher_.label_by_tables(nodes, labels_.data());
    }
  }

  /// `no_production` if the tree cannot be that nonterminal.
  std::uint16_t production(std::size_t node, unsigned nonterminal) const {
    if (uses_dp_) return derivations_[node * matcher_.nonterminal_count + nonterminal] - 1;
    return matcher_.choices[(labels_[node] >> 16) * matcher_.nonterminal_count + nonterminal];
  }

 private:
  Matcher matcher_;
  bool uses_dp_;
  std::vector<Transition> labels_;
  std::vector<Derivation> derivations_;
};

}  // namespace tessera::codegen
