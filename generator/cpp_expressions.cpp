#include "generator/cpp_expressions.hpp"

namespace tessera::generator {

using mdesc::Expression;
using mdesc::ValueType;

std::string cpp_type(ValueType type, const mdesc::Grammar& grammar) {
  switch (type.kind) {
    case ValueType::integer: return "Integer";
    case ValueType::text: return "std::string";
    case ValueType::reg: return "Register";
    case ValueType::symbol: return "SymbolAddress";
    case ValueType::label: return "Label";
    case ValueType::record: return "Record_" + grammar.records[type.record_id].name;
    default: return "void";
  }
}

std::string index_at(const mdesc::Path& path) {
  return fmt::format("{}.kids[{}]", node_at({path.begin(), path.end() - 1}), path.back());
}

std::string node_at(const mdesc::Path& path) {
  return path.empty() ? "node" : fmt::format("nodes[{}]", index_at(path));
}

std::string CppExpressions::translate(const mdesc::Guard& guard) {
  if (!guard.condition) {
    return fmt::format("are_equal_trees(nodes, {}, {})", index_at(guard.paths[0]), index_at(guard.paths[1]));
  }
  std::vector<std::string> values;
  values.reserve(guard.paths.size());
  for (const mdesc::Path& path : guard.paths) values.push_back(node_at(path) + ".value");
  return fmt::format("({} != 0)", translate(*guard.condition, values));
}

std::string CppExpressions::translate(const Expression& expression, std::span<const std::string> locals) {
  using Kind = Expression::Kind;
  const auto operand = [&](std::size_t position) { return translate(expression.operands[position], locals); };
  const auto operands = [&](std::size_t first = 0) {
    std::string list;
    for (std::size_t position = first; position < expression.operands.size(); ++position) {
      list += (position == first ? "" : ", ") + operand(position);
    }
    return list;
  };

  switch (expression.kind) {
    case Kind::number: return fmt::format("Integer({:#x}U)", static_cast<std::uint64_t>(expression.number));
    case Kind::characters: return fmt::format("text({})", string_literal(expression.text));
    case Kind::local: return locals[expression.number];
    case Kind::reg:
      return fmt::format("Register{{{}, {}, 0}}", expression.number,
                         grammar_.registers[expression.number].number);
    case Kind::zero: return cpp_type(expression.type, grammar_) + "()";
    case Kind::primitive:
      return fmt::format("arithmetic::{}({})", expression.primitive->function_name, operands());
    case Kind::conditional: return fmt::format("({} != 0 ? {} : {})", operand(0), operand(1), operand(2));
    case Kind::call: return call(expression, locals);
    case Kind::service: return fmt::format("out.{}({})", expression.text, operands());
    case Kind::construct: return fmt::format("{}{{{}}}", cpp_type(expression.type, grammar_), operands());
    case Kind::member:
      if (expression.operands[0].type.kind == ValueType::reg)
        return fmt::format("Integer({}.{})", operand(0), expression.text);
      return fmt::format("{}.field_{}", operand(0), expression.text);
    case Kind::element:
      return fmt::format("arithmetic::element<{}>({}, {{{}}})", cpp_type(expression.type, grammar_),
                         operand(0), operands(1));
    case Kind::spell: return fmt::format("out.spell({})", operand(0));
    case Kind::join: return fmt::format("join({{{}}})", operands());
    case Kind::sequence: return fmt::format("({})", operands());
    case Kind::instruction: break;
  }
  return purpose_ == Purpose::printer ? fmt::format("out.line({})", operand(0)) : operand(1);
}

bool CppExpressions::is_left_out(ValueType type) const {
  return purpose_ == Purpose::encoder && type.kind == ValueType::text;
}

std::string CppExpressions::call(const Expression& expression, std::span<const std::string> locals) {
  std::vector<std::string> arguments;
  if (purpose_ != Purpose::guards) arguments.emplace_back("out");
  for (const Expression& argument : expression.operands) {
    if (!is_left_out(argument.type)) arguments.push_back(translate(argument, locals));
  }
  return fmt::format("{}({})", function_name(expression.number), fmt::join(arguments, ", "));
}

std::string CppExpressions::function_name(std::size_t number) {
  const mdesc::Function& function = grammar_.functions[number];
  std::string name = fmt::format("def{}_{}", number, function.name);
  if (!defined_.insert(number).second) return name;

  std::vector<std::string> locals;
  std::vector<std::string> parameters;
  if (purpose_ != Purpose::guards) parameters.emplace_back("[[maybe_unused]] Out& out");
  for (const ValueType type : function.parameters) {
    locals.push_back(fmt::format("v{}", locals.size()));
    if (is_left_out(type)) continue;
    const bool is_large = type.kind == ValueType::record || type.kind == ValueType::text;
    parameters.push_back(fmt::format("[[maybe_unused]] const {}{} {}", cpp_type(type, grammar_),
                                     is_large ? "&" : "", locals.back()));
  }
  const std::string body = translate(function.body, locals);
  definitions_.line("inline {} {}({}) {{\n  return {};\n}}", cpp_type(function.body.type, grammar_), name,
                    fmt::join(parameters, ", "), body);
  return name;
}

}  // namespace tessera::generator
