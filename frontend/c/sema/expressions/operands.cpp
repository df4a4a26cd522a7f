#include "frontend/c/sema/expressions/operands.hpp"

#include "frontend/c/sema/builtins/library.hpp"

namespace tessera::c {

ExprId Operands::identifier(const Token& name) {
  const Binding* binding = scopes_.find(name.name);
  if (!binding) return undeclared(name);
  if (const auto* local = binding->as<LocalId>()) return build_.local(*local, name.location);
  if (const auto* id = binding->as<GlobalId>()) return global(*id, name.location);
  if (const auto* constant = binding->as<Enumerator>()) {
    return build_.integer(constant->type, constant->value, name.location);
  }
  return error(name.location, "expected an expression, but '{}' names a type", {name.name});
}

ExprId Operands::global(GlobalId id, Location location) {
  shared_.function.calls_returns_twice |= globals_[id].returns_twice;
  return build_.global(id, location);
}

ExprId Operands::undeclared(const Token& name) {
  const std::string_view text = text_of(name.name);
  if (text == "__func__" || text == "__FUNCTION__" || text == "__PRETTY_FUNCTION__") {
    return function_name(name.location);
  }
  // A local of the error type keeps the rest of the block quiet about the name.
  if (in_function()) declare_name(name.name, name.location, build_.temporary(error_type));
  return error(name.location, "'{}' is undeclared", {name.name});
}

ExprId Operands::function_name(Location location) {
  GlobalId& literal = shared_.function.name_literal;
  if (literal == GlobalId::none) {
    std::string text(in_function() ? text_of(globals_[shared_.function.global].name) : "");
    text += '\0';
    const Type type = types_.array_of(char_type.qualified(const_qualifier), text.size());
    literal = build_.literal(type, Image(std::move(text)));
  }
  return build_.global(literal, location);
}

ExprId Operands::called_identifier(const Token& name) {
  if (scopes_.find(name.name)) return identifier(name);
  const std::string_view text = text_of(name.name);
  if (text.starts_with("__sync_") || text.starts_with("__atomic_")) {
    return error(name.location, "the atomic operation '{}' is not supported", {text});
  }
  if (!text.starts_with(builtin_prefix)) return global(externals_.declare_implicitly(name), name.location);
  const GlobalId function = externals_.declare_library_builtin(name);
  if (function != GlobalId::none) return global(function, name.location);
  return error(name.location, "the built-in function '{}' is not supported", {text});
}

ExprId Operands::member(ExprId operand, const Token& op, const Token& name) {
  if (op.kind == TokenKind::dot) return field(operand, name);
  operand = conversions_.value(operand);
  if (info_of(operand).is_pointer()) return field(build_.dereference(operand, op.location), name);
  if (operand == ExprId::invalid) return operand;
  return error(op.location, "the left operand of '->' has type '{}', which is not a pointer",
               {type_of(operand)});
}

ExprId Operands::field(ExprId record, const Token& name) {
  const Type type = type_of(record);
  if (type.is_error()) return ExprId::invalid;
  if (!types_[type].is_record()) {
    if (!conversions_.require_supported(type, name.location)) return ExprId::invalid;
    return error(name.location, "request for member '{}' in '{}', which is not a struct or union",
                 {name.name, type});
  }
  if (!require_complete(type, name.location, "the operand")) return ExprId::invalid;
  for (;;) {
    const MemberId member = types_.find_member(type_of(record), name.name);
    if (member == MemberId::none) {
      return error(name.location, "'{}' has no member named '{}'", {type.plain(), name.name});
    }
    record = build_.member(record, member, name.location);
    if (types_[member].name == name.name) return record;
  }
}

}  // namespace tessera::c
