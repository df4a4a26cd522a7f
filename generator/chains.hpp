#pragma once

#include <cstdint>
#include <vector>

#include "mdesc/grammar.hpp"

namespace tessera::generator {

/// What makes one derivation better than another. A tile is an instruction's pattern with those of its
/// operand nonterminals; ranking by its size alone gives the greedy selector known as maximal munch.
enum class Ranking { least_cost, largest_tile };

/// The cheapest way from one nonterminal to another by chain rules alone.
struct Chain {
  unsigned from;
  unsigned to;
  unsigned cost;
  unsigned last_production;
  bool
      leaves_class;  ///< Whether one of its rules takes a class: what lies below is then another instruction.
};

/// Sorted by `from`. Both matchers try them once each, in this order, on the costs that the other rules gave,
/// and take only a strictly cheaper one: so they choose alike, and never in a circle.
std::vector<Chain> cheapest_chains(const mdesc::Grammar& grammar);
/// The same, in a list for each `from`.
std::vector<std::vector<Chain>> chains_by_source(const mdesc::Grammar& grammar);

}  // namespace tessera::generator
