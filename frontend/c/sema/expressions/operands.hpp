#pragma once

#include "frontend/c/sema/declarations/externals.hpp"
#include "frontend/c/sema/expressions/conversions.hpp"

namespace tessera::c {

/// The expressions that name something: identifiers and members.
class Operands : public Analyser {
 public:
  Operands(SharedState& shared, Conversions& conversions, Externals& externals)
      : Analyser(shared), conversions_(conversions), externals_(externals) {}

  ExprId identifier(const Token& name);
  /// An identifier before a parenthesis, which may declare a function implicitly.
  ExprId called_identifier(const Token& name);
  /// `op` is a dot or an arrow.
  ExprId member(ExprId operand, const Token& op, const Token& name);
  /// Like `member` with a dot.
  ExprId field(ExprId record, const Token& name);

 private:
  ExprId global(GlobalId id, Location location);
  ExprId undeclared(const Token& name);
  ExprId function_name(Location location);

  Conversions& conversions_;
  Externals& externals_;
};

}  // namespace tessera::c
