#pragma once

#include <vector>

#include "mdesc/grammar.hpp"

namespace tessera::generator {

/// Warns of nonterminals that no rule needs or no tree can be, of cycles of chain rules that cost nothing,
/// and of guards that never hold. Returns, by nonterminal, whether it got such a warning.
std::vector<bool> check_structure(const mdesc::Grammar& grammar, Diagnostics& diagnostics);

/// Calls `visit` on each nonterminal that the pattern names.
template <class Visit>
void for_each_nonterminal(const mdesc::Pattern& pattern, const Visit& visit) {
  if (pattern.is_nonterminal()) visit(pattern.nonterminal);
  for (const mdesc::Pattern& kid : pattern.kids) for_each_nonterminal(kid, visit);
}

}  // namespace tessera::generator
