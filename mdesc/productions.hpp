#pragma once

#include "mdesc/grammar.hpp"

namespace tessera::mdesc {

/// Adds the productions of the grammar's last rule: one for each distinct order of commutative operands.
/// The locals of `conditions` are the rule's operands. What concerns one leaf becomes a condition of that
/// leaf.
void add_productions(Pattern pattern, const std::vector<Expression>& conditions, Grammar& grammar);

}  // namespace tessera::mdesc
