#pragma once

#include "mdesc/check_expression.hpp"

namespace tessera::mdesc {

/// Adds a line `name = values` to the grammar's settings. Throws `Mistake`.
void check_property(const syntax::Values& source, ExpressionChecker& expressions, Grammar& grammar);

}  // namespace tessera::mdesc
