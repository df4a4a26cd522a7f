#include "frontend/c/sema/expressions/calls.hpp"

#include <cstring>

namespace tessera::c {

bool Calls::require_passable(Type type, Location location, std::string_view what) const {
  if (!require_complete(type, location, what) || !conversions_.require_supported(type, location)) {
    return false;
  }
  if (!types_.record(type).has_unsupported_member) return true;
  error(location, "passing '{}' by value is not supported, because of the type of a member", {type});
  return false;
}

bool Calls::require_argument_count(std::size_t count, std::size_t least, bool takes_more,
                                   Location location) const {
  if (count == least || (count > least && takes_more)) return true;
  error(location, "too {} arguments: the function takes {}{}, not {}",
        {count < least ? "few" : "many", takes_more ? "at least " : "", least, count});
  return false;
}

ExprId Calls::prefer_private_copy(ExprId callee) {
  const auto* reference = tree_[callee].as<expr::GlobalRef>();
  const GlobalId copy = reference ? globals_[reference->global].inlining.private_copy : GlobalId::none;
  return copy == GlobalId::none ? callee : build_.global(copy, location_of(callee));
}

ExprId Calls::promote_argument(ExprId argument) {
  argument = conversions_.promote(argument);
  return build_.convert(argument, types_.promoted_argument(type_of(argument)));
}

/// gcc takes `strlen` of a literal for a constant.
std::optional<std::uint64_t> Calls::known_string_length(const expr::Call& call) const {
  if (call.arguments.size != 1) return std::nullopt;
  const auto* callee = tree_[call.callee].as<expr::AddressConstant>();
  const auto* argument = tree_[tree_.arguments.front(call.arguments)].as<expr::AddressConstant>();
  if (!callee || !argument || argument->addend != 0) return std::nullopt;
  const Global& function = globals_[callee->global];
  const Global& string = globals_[argument->global];
  const bool is_library = function.linkage == Linkage::external && !function.is_defined;
  if (string.kind != GlobalKind::string || !is_library || text_of(function.symbol) != "strlen") {
    return std::nullopt;
  }
  return std::strlen(string.image.bytes().c_str());
}

ExprId Calls::call(ExprId callee, const Token& parenthesis, List<ExprId> arguments) {
  const Location location = parenthesis.location;
  callee = conversions_.value(prefer_private_copy(callee));
  if (callee == ExprId::invalid) return callee;
  const Type type = info_of(callee).base;
  const TypeInfo function = types_[type];
  if (!info_of(callee).is_pointer() || !function.is_function()) {
    return error(location, "the called object has type '{}', which is not a function", {type_of(callee)});
  }
  const bool takes_more = function.is_variadic || !function.has_prototype;
  if (!require_argument_count(arguments.size, function.length, takes_more, location)) return ExprId::invalid;
  if (!function.base.is(void_type) && !require_passable(function.base, location, "the result")) {
    return ExprId::invalid;
  }

  std::size_t position = 0;
  for (ExprId& argument : tree_.arguments[arguments]) {
    argument = position < function.length
                   ? conversions_.convert_argument(argument, types_.parameter(type, position))
                   : promote_argument(argument);
    require_passable(type_of(argument), location_of(argument), "the argument");
    ++position;
  }
  const expr::Call node{callee, arguments};
  const auto length = types_[function.base].is_integer() ? known_string_length(node) : std::nullopt;
  return length ? build_.integer(function.base, *length, location)
                : build_.add(function.base, location, node);
}

}  // namespace tessera::c
