#include "frontend/c/sema/builtins/expansion.hpp"

#include "frontend/c/sema/builtins/library.hpp"

namespace tessera::c {

ExprId Expansion::run() {
  return finish(site_.builtin.expand(*this));
}

ExprId Expansion::refuse(std::string_view reason) const {
  const std::string_view name = site_.builtin.name;
  return error(location(), "'{}{}' {}", {name.starts_with("__") ? "" : builtin_prefix, name, reason});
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

}  // namespace tessera::c
