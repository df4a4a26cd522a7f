#pragma once

#include "mdesc/check_expression.hpp"

namespace tessera::mdesc {

/// For one row of each loop around it. Throws `Mistake`.
Rewrite check_rewrite(const syntax::Rewrite& source, const Scope& rows, const Names& names,
                      ExpressionChecker& expressions);

}  // namespace tessera::mdesc
