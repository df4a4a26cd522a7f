#pragma once

#include <cstdint>
#include <vector>

#include "mdesc/grammar.hpp"

namespace tessera::generator {

/// The cheapest way from one nonterminal to another by chain rules alone.
struct Chain {
  unsigned from;
  unsigned to;
  unsigned cost;
  unsigned last_production;
};

/// Sorted by `from`. Both matchers try them once each, in this order, on the costs that the other rules gave,
/// and take only a strictly cheaper one: so they choose alike, and never in a circle.
std::vector<Chain> cheapest_chains(const mdesc::Grammar& grammar);

}  // namespace tessera::generator
