#pragma once

#include "frontend/c/sema/expressions/conversions.hpp"

namespace tessera::c {

/// Unary, binary, conditional and assignment operators.
class Operators : public Analyser {
 public:
  Operators(SharedState& shared, Conversions& conversions) : Analyser(shared), conversions_(conversions) {}

  ExprId prefix(const Token& op, ExprId operand);
  ExprId postfix(ExprId operand, const Token& op) { return step(operand, op, true); }
  ExprId subscript(ExprId left, const Token& bracket, ExprId right);
  ExprId binary(ExprId left, const Token& op, ExprId right);
  /// `if_true` is none in `a ?: b`.
  ExprId conditional(ExprId condition, const Token& question, ExprId if_true, ExprId if_false);
  ExprId assign(ExprId target, const Token& op, ExprId value);
  ExprId comma(ExprId left, const Token& op, ExprId right);

 private:
  /// An operator and its right operand, which has been converted for the type to compute in.
  struct Operation {
    ir::Op op = ir::Op::add;
    ExprId right = ExprId::invalid;
    Type type{};
  };

  ExprId arithmetic_prefix(const Token& op, ExprId operand);
  ExprId address_of(ExprId operand, Location location);
  ExprId dereference(ExprId operand, Location location);
  ExprId step(ExprId target, const Token& op, bool is_postfix);

  ExprId arithmetic(ExprId left, const Token& op, ExprId right);
  Operation plan(ExprId left, const Token& op, ExprId right);
  ExprId operand_for(Type type, ExprId id);
  ExprId scale(ExprId count, Type pointer, Location location);
  ExprId element_size(Type pointer, Location location);
  ExprId pointer_difference(ExprId left, const Token& op, ExprId right);
  ExprId compare(ExprId left, const Token& op, ExprId right);
  Type comparison_type(ExprId left, const Token& op, ExprId right);
  ExprId refuse_operands(ExprId left, const Token& op, ExprId right) const;

  Type choice_type(ExprId a, ExprId b, Location location);
  Type pointer_choice_type(ExprId a, ExprId b, Location location);

  bool require_modifiable(ExprId target, const Token& op);
  ExprId update(ExprId target, const Token& op, ExprId operand, bool yields_old_value);
  ExprId update_in_steps(ExprId target, const Token& op, ExprId operand, bool yields_old_value);

  Conversions& conversions_;
};

}  // namespace tessera::c
