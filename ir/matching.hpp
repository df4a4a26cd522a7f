// What generated C++ matchers are made of. Each standalone matcher holds a copy of this file.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "ir/tree_node.hpp"
#include "support/arithmetic.hpp"

namespace tessera::matching {

using ir::are_equal_trees;
using ir::no_production;
using ir::TreeNode;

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

inline void try_rule(Derivation& best, Derivation offered) {
  best = std::min(best, offered);
}

inline void try_chain(Derivation& best, Derivation source_cost, unsigned cost, std::uint16_t production) {
  const Derivation offered = source_cost + derivation(cost, production);
  best = offered < cost_part(best) ? offered : best;
}

template <ir::Terminal... terminals>
constexpr bool is_one_of(ir::Terminal terminal) {
  return ((terminal == terminals) || ...);
}

}  // namespace tessera::matching
