#include "frontend/c/types/type_table.hpp"

namespace tessera::c {
namespace {

bool has_fixed_length(const TypeInfo& array) {
  return array.is_complete && !array.is_variable_length;
}

/// Whether a call that knows no prototype could pass what this one takes.
bool takes_promoted_arguments(const TypeTable& types, Type function) {
  for (const Type parameter : types.parameters(function)) {
    if (!compatible(types, parameter, types.promoted_argument(parameter))) return false;
  }
  return !types[function].is_variadic;
}

/// A parameter that is a transparent union also agrees with each of its members.
bool stands_for(const TypeTable& types, Type transparent, Type other) {
  if (!types.record(transparent).is_transparent) return false;
  for (const Member& member : types.members(transparent)) {
    if (compatible(types, member.type.plain(), other)) return true;
  }
  return false;
}

bool parameters_agree(const TypeTable& types, Type a, Type b) {
  if (!types[a].has_prototype) return takes_promoted_arguments(types, b);
  if (!types[b].has_prototype) return takes_promoted_arguments(types, a);
  if (types[a].length != types[b].length || types[a].is_variadic != types[b].is_variadic) return false;
  for (std::size_t position = 0; position < types[a].length; ++position) {
    const Type left = types.parameter(a, position);
    const Type right = types.parameter(b, position);
    if (!compatible(types, left, right) && !stands_for(types, left, right) &&
        !stands_for(types, right, left)) {
      return false;
    }
  }
  return true;
}

Type composite_array(TypeTable& types, Type a, Type b) {
  if (!has_fixed_length(types[a]) && (has_fixed_length(types[b]) || !types[a].is_complete)) std::swap(a, b);
  const TypeInfo array = types[a];
  if (array.is_variable_length) return a;
  const Type element = composite(types, array.base, types[b].base);
  if (element == array.base) return a;
  const auto length = array.is_complete ? std::optional(array.length) : std::nullopt;
  return types.array_of(element, length).qualified(a.qualifiers());
}

Type composite_function(TypeTable& types, Type a, Type b) {
  if (!types[a].has_prototype) std::swap(a, b);
  const TypeInfo function = types[a];
  const Type result = composite(types, function.base, types[b].base);
  bool differs = result != function.base;
  std::vector<Type> parameters;
  for (std::size_t position = 0; position < function.length; ++position) {
    const Type own = types.parameter(a, position);
    parameters.push_back(types[b].has_prototype ? composite(types, own, types.parameter(b, position)) : own);
    differs |= parameters.back() != own;
  }
  return differs ? types.function({result, parameters, function.has_prototype, function.is_variadic}) : a;
}

}  // namespace

bool compatible(const TypeTable& types, Type a, Type b) {
  if (a.is_error() || b.is_error()) return true;
  if (a.qualifiers() != b.qualifiers()) return false;
  if (a.is(b)) return true;
  const TypeInfo& left = types[a];
  const TypeInfo& right = types[b];
  if (left.category != right.category) return false;
  switch (left.category) {
    case Category::integer: return left.base.is(b) || right.base.is(a);
    case Category::pointer: return compatible(types, left.base, right.base);
    case Category::array:
      if (has_fixed_length(left) && has_fixed_length(right) && left.length != right.length) return false;
      return compatible(types, left.base, right.base);
    case Category::function: return compatible(types, left.base, right.base) && parameters_agree(types, a, b);
    case Category::unsupported: return left.name == right.name;
    default: return false;
  }
}

Type composite(TypeTable& types, Type a, Type b) {
  if (a.is(b) || types[a].category != types[b].category) return a;
  switch (types[a].category) {
    case Category::pointer:
      return types.pointer_to(composite(types, types[a].base, types[b].base)).qualified(a.qualifiers());
    case Category::array: return composite_array(types, a, b);
    case Category::function: return composite_function(types, a, b);
    default: return a;
  }
}

}  // namespace tessera::c
