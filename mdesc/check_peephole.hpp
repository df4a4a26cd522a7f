#pragma once

#include "mdesc/check_expression.hpp"

namespace tessera::mdesc {

/// For one row of each loop around it. `grammar` has all its other rules. Throws `Mistake`.
Peephole check_peephole(const syntax::Peephole& source, const Scope& rows, const Names& names,
                        ExpressionChecker& expressions, Grammar& grammar);

}  // namespace tessera::mdesc
