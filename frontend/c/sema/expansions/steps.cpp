#include "frontend/c/sema/expansions/steps.hpp"

namespace tessera::c {

ExprId Steps::last_step_of(ExprId value) {
  while (const auto* comma = tree()[value].as<expr::Comma>()) {
    value = comma->right;
    evaluate(comma->left);
  }
  return value;
}

ExprId Steps::saved(ExprId value) {
  const TreeBuilder::Saved copy = builder_.save(last_step_of(value));
  evaluate(copy.first);
  return copy.again;
}

ExprId Steps::variable(ExprId value, Qualifiers qualifiers) {
  const ExprId copy =
      builder_.local(builder_.temporary(type_of(value).plain().qualified(qualifiers)), where_);
  evaluate(assign(copy, value));
  return copy;
}

ExprId Steps::located(ExprId lvalue) {
  const Expr object = tree()[lvalue];
  if (const auto* access = object.as<expr::MemberAccess>()) {
    return builder_.add(object.type, where_, expr::MemberAccess{located(access->record), access->member});
  }
  if (const auto* target = object.as<expr::Dereference>())
    return builder_.dereference(saved(target->pointer), where_);
  const auto* literal = object.as<expr::Initialize>();
  if (!literal) return lvalue;
  evaluate(lvalue);
  return builder_.local(literal->local, where_);
}

ExprId Steps::apply(ir::Op op, ExprId operand) const {
  return builder_.unary(op, type_of(operand).plain(), operand, where_);
}

ExprId Steps::apply(ir::Op op, ExprId left, ExprId right) const {
  if (type_of(left).is_error() || type_of(right).is_error()) return ExprId::invalid;
  return builder_.binary(op, is_comparison(op) ? int_type : type_of(left).plain(), left, right, where_);
}

ExprId Steps::choose(ExprId condition, ExprId if_true, ExprId if_false) const {
  if (type_of(condition).is_error()) return ExprId::invalid;
  return builder_.conditional(condition, if_true, if_false, where_);
}

expr::Pair Steps::parts_of(ExprId value) {
  value = last_step_of(value);
  if (const auto* pair = tree()[value].as<expr::Pair>()) return *pair;
  value = tree().is_lvalue(value) ? located(value) : saved(value);
  return {saved(builder_.part(value, 0, where_)), saved(builder_.part(value, 1, where_))};
}

ExprId Steps::finish_pair(Type type, ExprId low, ExprId high) {
  return finish(builder_.add(type.plain(), where_, expr::Pair{saved(low), saved(high)}));
}

}  // namespace tessera::c
