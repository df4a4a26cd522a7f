// A machine's matchers, and the labels that they give a forest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ir/matching.hpp"

namespace tessera::codegen {

using namespace matching;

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
