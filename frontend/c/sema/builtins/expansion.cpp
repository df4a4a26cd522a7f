#include "frontend/c/sema/builtins/expansion.hpp"

#include "frontend/c/sema/builtins/library.hpp"

namespace tessera::c {

ExprId Expansion::run() {
  const ExprId result = site_.builtin.expand(*this);
  return build_.after(setup_, result);
}

ExprId Expansion::refuse(std::string_view reason) const {
  return error(location(), "'{}{}' {}", {builtin_prefix, site_.builtin.name, reason});
}

ExprId Expansion::converted(std::size_t position, Type type) {
  return conversions_.convert_argument(unconverted(position), type);
}

ExprId Expansion::argument_list(std::size_t position) {
  const ExprId list = value(position);
  const Type type = types_.va_list_type();
  if (list == ExprId::invalid) return list;
  if (types_[type].is_array()) {
    if (info_of(list).is_pointer() && info_of(list).base.is(types_[type].base)) return list;
  } else if (type_of(list).is(type) && tree_.is_lvalue(list)) {
    return build_.address_of(list, types_.pointer_to(type), location());
  }
  return refuse("needs an argument of type 'va_list'");
}

void Expansion::evaluate_arguments_from(std::size_t position) {
  for (; position < site_.arguments.size(); ++position) evaluate(value(position));
}

ExprId Expansion::saved(ExprId value) {
  const TreeBuilder::Saved copy = build_.save(value);
  evaluate(copy.first);
  return copy.again;
}

ExprId Expansion::apply(ir::Op op, ExprId operand) {
  return build_.unary(op, type_of(operand).plain(), operand, location());
}

ExprId Expansion::apply(ir::Op op, ExprId left, ExprId right) {
  if (type_of(left).is_error() || type_of(right).is_error()) return ExprId::invalid;
  return build_.binary(op, is_comparison(op) ? int_type : type_of(left).plain(), left, right, location());
}

ExprId Expansion::choose(ExprId condition, ExprId if_true, ExprId if_false) {
  if (type_of(condition).is_error()) return ExprId::invalid;
  return build_.conditional(condition, if_true, if_false, location());
}

}  // namespace tessera::c
