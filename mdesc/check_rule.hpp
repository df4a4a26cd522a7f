#pragma once

#include "mdesc/check_expression.hpp"
#include "mdesc/grammar.hpp"
#include "mdesc/names.hpp"

namespace tessera::mdesc {

/// Adds a rule and its productions to the grammar, for one row of each loop around it. Throws `Mistake`.
void check_rule(const syntax::Rule& source, const Scope& rows, const Names& names,
                ExpressionChecker& expressions, Grammar& grammar);

}  // namespace tessera::mdesc
