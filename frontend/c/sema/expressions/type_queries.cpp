#include "frontend/c/sema/expressions/type_queries.hpp"

namespace tessera::c {

ExprId TypeQueries::measure_type(const Token& op, const TypeName& name) {
  const TypeInfo& type = types_[name.type];
  if (name.type.is_error()) return ExprId::invalid;
  if (!type.is_complete && !type.is_void() && !type.is_function()) {
    return error(op.location, "invalid application of '{}' to incomplete type '{}'", {op.kind, name.type});
  }
  if (op.kind == TokenKind::kw_alignof) {
    return build_.integer(types_.size_type(), types_.alignment(name.type), op.location);
  }
  const ExprId setup = type.is_variable_length ? name.setup : ExprId::none;
  return build_.after(setup, build_.size_of(name.type, op.location));
}

bool TypeQueries::refuse_bit_field(ExprId operand, TokenKind op) const {
  if (!tree_[operand].is<expr::MemberAccess>() || !conversions_.bit_field_of(operand)) return false;
  error(location_of(operand), "'{}' is applied to a bit-field", {op});
  return true;
}

/// 0 if only its type says.
std::uint32_t TypeQueries::declared_alignment(ExprId operand) const {
  const Expr& object = tree_[operand];
  if (const auto* access = object.as<expr::MemberAccess>()) return types_[access->member].alignment;
  if (const auto* reference = object.as<expr::LocalRef>()) return tree_[reference->local].requested_alignment;
  const auto* reference = object.as<expr::GlobalRef>();
  return reference ? globals_[reference->global].requested_alignment : 0;
}

ExprId TypeQueries::measure_expression(const Token& op, ExprId operand) {
  if (refuse_bit_field(operand, op.kind)) return ExprId::invalid;
  Type type = type_of(operand);
  if (const std::uint32_t alignment = declared_alignment(operand)) type = type.aligned(alignment);
  return measure_type(op, {type, operand, op.location});
}

TypeName TypeQueries::type_of_expression(ExprId operand) {
  if (refuse_bit_field(operand, TokenKind::kw_typeof)) return {};
  Type type = type_of(operand);
  if (const auto* access = tree_[operand].as<expr::MemberAccess>()) {
    type = types_[access->member].type.qualified(type.qualifiers());
  }
  return {type, types_[type].is_variably_modified ? operand : ExprId::none, location_of(operand)};
}

ExprId TypeQueries::types_compatible(const TypeName& a, const TypeName& b) {
  return build_.integer(int_type, compatible(types_, a.type.plain(), b.type.plain()) ? 1 : 0, a.location);
}

ExprId TypeQueries::choose(ExprId condition, ExprId if_true, ExprId if_false) {
  const auto value = integer_constant(condition, "the first argument of '__builtin_choose_expr'");
  if (!value) return ExprId::invalid;
  return *value != 0 ? if_true : if_false;
}

ExprId TypeQueries::object_at_zero(const TypeName& name) {
  return build_.dereference(build_.zero(types_.pointer_to(name.type), name.location), name.location);
}

ExprId TypeQueries::offset_of(ExprId member) {
  if (type_of(member).is_error()) return ExprId::invalid;
  if (refuse_bit_field(member, TokenKind::kw_builtin_offsetof)) return ExprId::invalid;
  return build_.address_of(member, types_.size_type(), location_of(member));
}

void TypeQueries::control(GenericSelection& selection, ExprId controlling) {
  selection.controlling = conversions_.value(controlling);
}

void TypeQueries::associate(GenericSelection& selection, const TypeName& name, ExprId result) {
  if (name.type.is_error() || !require_complete(name.type, name.location, "the '_Generic' association")) {
    return;
  }
  if (types_[name.type].is_variably_modified) {
    error(name.location, "the '_Generic' association has a variably modified type");
  }
  for (const Type listed : selection.listed) {
    if (compatible(types_, listed, name.type)) {
      error(name.location, "'_Generic' lists two compatible types: '{}' and '{}'", {listed, name.type});
    }
  }
  selection.listed.push_back(name.type);
  if (compatible(types_, type_of(selection.controlling).plain(), name.type)) selection.chosen = result;
}

void TypeQueries::associate_default(GenericSelection& selection, const Token& keyword, ExprId result) {
  if (selection.fallback != ExprId::none) error(keyword.location, "'_Generic' has a second 'default'");
  selection.fallback = result;
}

ExprId TypeQueries::select(const Token& keyword, const GenericSelection& selection) {
  if (selection.controlling == ExprId::invalid) return ExprId::invalid;
  if (selection.chosen != ExprId::none) return selection.chosen;
  if (selection.fallback != ExprId::none) return selection.fallback;
  return error(keyword.location, "no '_Generic' association matches type '{}'",
               {type_of(selection.controlling).plain()});
}

}  // namespace tessera::c
