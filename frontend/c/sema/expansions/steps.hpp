#pragma once

#include "frontend/c/sema/tree_builder.hpp"

namespace tessera::c {

/// Builds one expression out of several that run in order, with temporaries between them. The operators give
/// an invalid expression if an operand is one.
class Steps {
 public:
  Steps(TreeBuilder& build, Location location) : builder_(build), where_(location) {}

  TreeBuilder& build() const { return builder_; }
  TypeTable& types() const { return builder_.program().types; }
  Tree& tree() const { return builder_.program().tree; }
  Location location() const { return where_; }
  Type type_of(ExprId id) const { return tree()[id].type; }
  const TypeInfo& info_of(ExprId id) const { return types()[type_of(id)]; }

  /// Has the expression evaluated before the result.
  void evaluate(ExprId id) { setup_ = builder_.after(setup_, id); }
  /// Takes over the earlier steps of a value, so that a long chain of operators stays one flat list.
  ExprId last_step_of(ExprId value);
  /// Has the value computed before the result, and gives an expression that repeats it.
  ExprId saved(ExprId value);
  /// A temporary that starts with the value.
  ExprId variable(ExprId value, Qualifiers qualifiers = 0);
  /// Has the place of an lvalue worked out before the result, and gives an lvalue for that place.
  ExprId located(ExprId lvalue);
  /// The steps, and then `result`.
  ExprId finish(ExprId result) const { return builder_.after(setup_, result); }

  ExprId number(Type type, std::int64_t value) const { return builder_.integer(type, value, where_); }
  ExprId nothing() const { return as(void_type, number(int_type, 0)); }
  ExprId as(Type type, ExprId value) const { return builder_.convert(value, type); }
  ExprId apply(ir::Op op, ExprId operand) const;
  ExprId apply(ir::Op op, ExprId left, ExprId right) const;
  ExprId with(ir::Op op, ExprId left, std::int64_t right) const {
    return apply(op, left, number(type_of(left).plain(), right));
  }
  ExprId choose(ExprId condition, ExprId if_true, ExprId if_false) const;
  ExprId assign(ExprId target, ExprId value) const { return builder_.assign(target, value, where_); }
  ExprId address_of(ExprId lvalue) const {
    return builder_.address_of(lvalue, types().pointer_to(type_of(lvalue)), where_);
  }
  /// The object of a type at an address.
  ExprId object_at(Type type, ExprId address) const {
    return builder_.dereference(as(types().pointer_to(type), address), where_);
  }

  /// Has a complex number or an `__int128` computed before the result, and gives what repeats its parts.
  expr::Pair parts_of(ExprId value);
  /// The steps, and then the number that has these parts.
  ExprId finish_pair(Type type, ExprId low, ExprId high);

 private:
  TreeBuilder& builder_;
  Location where_;
  ExprId setup_ = ExprId::none;
};

}  // namespace tessera::c
