// What generated matchers are made of.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ir/tree_node.hpp"
#include "support/arithmetic.hpp"

namespace tessera::codegen {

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

inline void try_chain(Derivation& best, Derivation source_cost, unsigned cost, std::uint16_t production) {
  const Derivation offered = source_cost + derivation(cost, production);
  best = offered < cost_part(best) ? offered : best;
}

template <ir::Terminal... terminals>
constexpr bool is_one_of(ir::Terminal terminal) {
  return ((terminal == terminals) || ...);
}

// Largest tile first

/// The greedy matcher ranks derivations as costs: that of a tile which covers nothing, less `tile_node` for
/// each node that it covers, plus the costs of its rules.
inline constexpr Derivation empty_tile = no_derivation / 2;
inline constexpr Derivation tile_node = derivation(1 << 24, no_production);

/// The rank of a tile that takes a class's value, whichever tile computes that.
constexpr Derivation next_tile(Derivation below) {
  return std::max(below, empty_tile);
}

// Any of them

enum class MatcherKind : std::uint8_t { tables, dp, munch };

struct Matcher {
  using Derive = std::function<void(std::span<const TreeNode>, Derivation*)>;

  unsigned nonterminal_count = 0;
  Derive label_by_dp{};
  /// Null if the description's states do not close.
  void (*label_by_tables)(std::span<const TreeNode>, Transition*) = nullptr;
  const std::uint16_t* choices = nullptr;
  Derive label_by_munch{};
};

/// The chosen production for each nonterminal at each node of a forest. The matcher must outlive it.
class Labelling {
 public:
  explicit Labelling(const Matcher& matcher, MatcherKind kind = MatcherKind::tables)
      : count_(matcher.nonterminal_count),
        label_by_tables_(kind == MatcherKind::tables ? matcher.label_by_tables : nullptr),
        choices_(matcher.choices),
        derive_(kind == MatcherKind::munch ? matcher.label_by_munch : matcher.label_by_dp) {}

  void label(std::span<const TreeNode> nodes) {
    if (label_by_tables_ == nullptr) {
      derivations_.resize(std::max(derivations_.size(), nodes.size() * count_));
      derive_(nodes, derivations_.data());
    } else {
      labels_.resize(std::max(labels_.size(), nodes.size()));
      label_by_tables_(nodes, labels_.data());
    }
  }

  /// `no_production` if the tree cannot be that nonterminal.
  std::uint16_t production(std::size_t node, unsigned nonterminal) const {
    if (label_by_tables_ == nullptr) return derivations_[node * count_ + nonterminal] - 1;
    return choices_[(labels_[node] >> 16) * count_ + nonterminal];
  }

 private:
  unsigned count_;
  void (*label_by_tables_)(std::span<const TreeNode>, Transition*);
  const std::uint16_t* choices_;
  const Matcher::Derive& derive_;
  std::vector<Transition> labels_;
  std::vector<Derivation> derivations_;
};

}  // namespace tessera::codegen
