#pragma once

#include "mdesc/check_expression.hpp"
#include "mdesc/grammar.hpp"
#include "mdesc/names.hpp"

namespace tessera::mdesc {

/// Adds a rule and its productions to the grammar, for one row of each loop around it. Throws `Mistake`.
void check_rule(const syntax::Rule& source, const Scope& rows, const Names& names,
                ExpressionChecker& expressions, Grammar& grammar);

/// Lets guards and the action name the rule's operand, if it has a value.
void expose(unsigned number, const Rule& rule, const Grammar& grammar, Scope& scope);
/// Checks an action of a machine, and notes whether its text depends on `distance`.
Expression check_output(const syntax::Expression& source, const Scope& scope, ValueType wanted,
                        ExpressionChecker& expressions, Grammar& grammar);

}  // namespace tessera::mdesc
