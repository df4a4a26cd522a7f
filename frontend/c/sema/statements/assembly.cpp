#include "frontend/c/sema/statements/assembly.hpp"

#include <charconv>

namespace tessera::c {

void AssemblyStatements::require_empty(ExprId instructions) {
  if (text_of_string(instructions).find_first_not_of(" \t\n") == std::string_view::npos) return;
  if (shared_.function.is_inline) {
    shared_.function.assembly = location_of(instructions);
  } else {
    error(location_of(instructions), assembly_refusal);
  }
}

void AssemblyStatements::add_output(Assembly& assembly, ExprId constraint, ExprId operand) {
  if (text_of_string(constraint).find_first_of("=+") == std::string_view::npos) {
    error(location_of(constraint), "the constraint of an output lacks '='");
  } else if (!type_of(operand).is_error() && (!tree_.is_lvalue(operand) || type_of(operand).is_const())) {
    error(location_of(operand), "an output of 'asm' must be a modifiable lvalue");
  }
  assembly.outputs.push_back(operand);
}

void AssemblyStatements::add_input(Assembly& assembly, ExprId constraint, ExprId operand) {
  if (shared_.function.assembly != Location::none) return;
  const std::string_view text = text_of_string(constraint);
  operand = conversions_.value(operand);
  std::size_t tied = 0;
  const bool is_tied = std::from_chars(text.data(), text.data() + text.size(), tied).ec == std::errc();
  if (!is_tied && text.find_first_of("[0123456789") == std::string_view::npos) {
    assembly.inputs = build_.after(assembly.inputs, operand);
    return;
  }

  const auto is_word = [&](ExprId id) { return info_of(id).is_integer() || info_of(id).is_pointer(); };
  ExprId* output = is_tied && tied < assembly.outputs.size() ? &assembly.outputs[tied] : nullptr;
  if (!output || !tree_.is_lvalue(*output) ||
      !(type_of(*output).is(type_of(operand)) || (is_word(*output) && is_word(operand)))) {
    error(location_of(constraint), "the constraint '{}' is not supported on these operands", {text});
    return;
  }
  const TreeBuilder::Saved saved = build_.save(build_.convert(operand, type_of(*output)));
  assembly.inputs = build_.after(assembly.inputs, saved.first);
  *output = build_.assign(*output, saved.again, location_of(constraint));
}

StmtId AssemblyStatements::finish(const Token& keyword, const Assembly& assembly) {
  ExprId all = assembly.inputs;
  for (const ExprId output : assembly.outputs) all = build_.after(all, output);
  if (all != ExprId::none) all = build_.convert(all, void_type);
  return tree_.statements.add({stmt::Evaluate{all}, keyword.location});
}

}  // namespace tessera::c
