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

/// Returns false unless the operand may be in memory.
bool AssemblyStatements::expose_address(Steps& steps, std::string_view constraint, ExprId operand) const {
  const bool may_be_in_memory = constraint.find_first_of("mgoQX") != std::string_view::npos;
  if (!may_be_in_memory || !tree_.is_lvalue(operand) || conversions_.bit_field_of(operand)) return false;
  steps.variable(steps.address_of(operand), volatile_qualifier);
  return true;
}

void AssemblyStatements::pass(Assembly& assembly, Steps& steps, ExprId value, ExprId output) const {
  assembly.results =
      build_.after(assembly.results, steps.assign(output, steps.variable(value, volatile_qualifier)));
}

void AssemblyStatements::add_output(Assembly& assembly, ExprId constraint, ExprId operand) {
  const std::string text(text_of_string(constraint));
  if (text.find_first_of("=+") == std::string_view::npos) {
    error(location_of(constraint), "the constraint of an output lacks '='");
  } else if (!type_of(operand).is_error() && (!tree_.is_lvalue(operand) || type_of(operand).is_const())) {
    error(location_of(operand), "an output of 'asm' must be a modifiable lvalue");
  }
  Steps steps(build_, location_of(constraint));
  operand = steps.located(operand);
  const bool has_value = info_of(operand).is_scalar() || info_of(operand).is_composite();
  if (!expose_address(steps, text, operand) && has_value && text.find('+') != std::string_view::npos) {
    pass(assembly, steps, operand, operand);
  }
  assembly.inputs = build_.after(assembly.inputs, steps.finish(ExprId::none));
  assembly.outputs.push_back(operand);
}

void AssemblyStatements::add_input(Assembly& assembly, ExprId constraint, ExprId operand) {
  if (shared_.function.assembly != Location::none) return;
  const std::string text(text_of_string(constraint));
  Steps steps(build_, location_of(constraint));
  if (text.find_first_of("[0123456789") != std::string_view::npos) {
    operand = conversions_.value(operand);
    std::size_t tied = SIZE_MAX;
    std::from_chars(text.data(), text.data() + text.size(), tied);
    const ExprId output = tied < assembly.outputs.size() ? assembly.outputs[tied] : ExprId::invalid;
    const auto is_word = [&](ExprId id) { return info_of(id).is_integer() || info_of(id).is_pointer(); };
    if (output == ExprId::invalid ||
        !(type_of(output).is(type_of(operand)) || (is_word(output) && is_word(operand)))) {
      error(location_of(constraint), "the constraint '{}' is not supported on these operands", {text});
      return;
    }
    pass(assembly, steps, steps.as(type_of(output), operand), output);
  } else if (!expose_address(steps, text, operand)) {
    operand = conversions_.value(operand);
    steps.variable(info_of(operand).is_void() ? build_.after(operand, steps.number(int_type, 0)) : operand,
                   volatile_qualifier);
  }
  assembly.inputs = build_.after(assembly.inputs, steps.finish(ExprId::none));
}

StmtId AssemblyStatements::finish(const Token& keyword, const Assembly& assembly) {
  const ExprId barrier = build_.after(assembly.inputs, build_.fence(ir::Op::barrier, keyword.location));
  const ExprId all = build_.convert(build_.after(barrier, assembly.results), void_type);
  return tree_.statements.add({stmt::Evaluate{all}, keyword.location});
}

}  // namespace tessera::c
