// The grammar with every pattern one operator deep. Inner operators get helper nonterminals of their own.
#pragma once

#include <optional>
#include <vector>

#include "mdesc/grammar.hpp"

namespace tessera::generator {

struct FlatRule {
  unsigned nonterminal;
  std::vector<unsigned> kids;
  unsigned cost;
  std::optional<unsigned> production;  ///< None for a helper's rule.
  std::uint64_t needed_tests;          ///< A bit for each of its group's tests that must hold.
};

/// Terminals that have the same rules, and so share a table.
struct OperatorGroup {
  std::vector<ir::Terminal> terminals;
  unsigned operand_count;
  std::vector<FlatRule> rules;
  /// Those of a leaf each have one empty path: they test the leaf's own value.
  std::vector<mdesc::Guard> tests;
};

struct NormalForm {
  unsigned nonterminal_count;  ///< The grammar's own come first.
  std::vector<OperatorGroup> groups;
};

/// Nothing if some operator has more tests than a mask has bits.
std::optional<NormalForm> normalise(const mdesc::Grammar& grammar);

}  // namespace tessera::generator
