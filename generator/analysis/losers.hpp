#pragma once

#include "generator/analysis/reachable.hpp"

namespace tessera::generator {

/// A rule that is in no cheapest cover.
struct Loser {
  unsigned rule;
  /// A smallest tree that it matches, with its root last. Empty if there is none.
  Nodes tree{};
  std::uint64_t cost = 0;
  /// The rule that gives the same nonterminal there. Without one, the loser is the best way to a nonterminal
  /// that no cheapest cover needs there.
  std::optional<unsigned> rival{};
  std::uint64_t rival_cost = 0;
};

/// Among the trees that are made of `terminals`.
std::vector<Loser> find_losers(const mdesc::Grammar& grammar, const Automaton& automaton,
                               std::span<const ir::Terminal> terminals);

}  // namespace tessera::generator
