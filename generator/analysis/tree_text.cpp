#include "generator/analysis/tree_text.hpp"

#include <fmt/format.h>

#include <set>

namespace tessera::generator {
namespace {

using mdesc::Expression;

std::string operator_name(ir::Terminal terminal, const mdesc::Grammar& grammar) {
  if (terminal >= grammar.first_own_terminal())
    return grammar.operators[terminal - grammar.first_own_terminal()].name;
  return std::string(info(ir::split(terminal).op).name);
}

std::string suffix_text(const std::set<ir::Type>& types) {
  if (types.contains(ir::Type::none)) return "";
  std::vector<std::string_view> names(types.size());
  std::ranges::transform(types, names.begin(), ir::name);
  return fmt::format(fmt::runtime(names.size() == 1 ? ".{}" : ".{{{}}}"), fmt::join(names, ","));
}

std::string pattern_text(const mdesc::Pattern& pattern, const mdesc::Rule& rule,
                         const mdesc::Grammar& grammar) {
  std::string name = pattern.operand ? rule.operands[*pattern.operand].name : "";
  if (pattern.is_repeat) return name;
  if (pattern.is_nonterminal())
    return name + (name.empty() ? "" : ":") + grammar.nonterminals[pattern.nonterminal].name;

  const std::string text = operator_name(pattern.terminals[0], grammar);
  if (!name.empty()) return text + " " + name;
  if (!pattern.conditions.empty())
    return fmt::format("{} {}", text, pattern.conditions[0].operands.back().number);
  std::vector<std::string> kids;
  kids.reserve(pattern.kids.size());
  for (const mdesc::Pattern& kid : pattern.kids) kids.push_back(pattern_text(kid, rule, grammar));
  return kids.empty() ? text : fmt::format("{}({})", text, fmt::join(kids, ", "));
}

}  // namespace

std::string terminal_text(ir::Terminal terminal, const mdesc::Grammar& grammar) {
  return terminals_text({&terminal, 1}, grammar);
}

std::string terminals_text(std::span<const ir::Terminal> terminals, const mdesc::Grammar& grammar) {
  std::string name = operator_name(terminals[0], grammar);
  if (terminals[0] >= grammar.first_own_terminal()) return name;
  std::set<ir::Type> types;
  std::set<ir::Type> sources;
  for (const ir::Terminal terminal : terminals) {
    types.insert(ir::split(terminal).type);
    sources.insert(ir::split(terminal).source);
  }
  return name + suffix_text(types) + suffix_text(sources);
}

LeafText plain_leaves(const mdesc::Grammar& grammar) {
  return [&grammar](const ir::TreeNode& leaf) -> std::string {
    if (leaf.terminal >= grammar.first_own_terminal())
      return leaf.value == 0 ? "" : std::to_string(leaf.value);
    const ir::Op op = ir::split(leaf.terminal).op;
    if (op == ir::Op::constant) return std::to_string(leaf.value);
    if (info(op).typing != ir::Typing::result) return "";
    return fmt::format("{}{}", op == ir::Op::reg ? 'v' : 's', leaf.value);
  };
}

std::string node_text(const ir::TreeNode& node, const mdesc::Grammar& grammar, const LeafText& leaves) {
  const std::string value = node.kids[0] == 0 ? leaves(node) : "";
  return terminal_text(node.terminal, grammar) + (value.empty() ? "" : " ") + value;
}

std::string tree_text(std::span<const ir::TreeNode> nodes, std::uint32_t root, const mdesc::Grammar& grammar,
                      const LeafText& leaves) {
  std::vector<std::string> kids;
  for (const std::uint32_t kid : nodes[root].kids) {
    if (kid != 0) kids.push_back(tree_text(nodes, kid, grammar, leaves));
  }
  const std::string text = node_text(nodes[root], grammar, leaves);
  return kids.empty() ? text : fmt::format("{}({})", text, fmt::join(kids, ", "));
}

std::string production_text(const mdesc::Production& production, const mdesc::Grammar& grammar) {
  const mdesc::Rule& rule = grammar.rule_of(production);
  return grammar.nonterminals[rule.nonterminal].name + ": " + pattern_text(production.pattern, rule, grammar);
}

std::string condition_text(const Expression& condition, std::span<const std::string> names,
                           const mdesc::Grammar& grammar) {
  using Kind = Expression::Kind;
  const int precedence = condition.primitive != nullptr ? condition.primitive->precedence : 0;
  const bool is_sign =
      condition.primitive != nullptr && condition.primitive->spelling.size() == 1 && precedence == 0;
  std::vector<std::string> operands;
  for (const Expression& operand : condition.operands) {
    const int inner = operand.primitive != nullptr ? operand.primitive->precedence : 0;
    const bool binds_less =
        operand.kind == Kind::conditional || (inner != 0 && (is_sign || inner <= precedence));
    const std::string text = condition_text(operand, names, grammar);
    operands.push_back(binds_less ? "(" + text + ")" : text);
  }

  switch (condition.kind) {
    case Kind::local: return names[condition.number];
    case Kind::conditional: return fmt::format("{} ? {} : {}", operands[0], operands[1], operands[2]);
    case Kind::element: return fmt::format("list[{}]", operands[0]);
    case Kind::call:
      return fmt::format("{}({})", grammar.functions[condition.number].name, fmt::join(operands, ", "));
    case Kind::primitive: break;
    default: return std::to_string(condition.number);
  }
  const std::string_view spelling = condition.primitive->spelling;
  if (precedence != 0) return fmt::format("{} {} {}", operands[0], spelling, operands[1]);
  return fmt::format(fmt::runtime(is_sign ? "{}{}" : "{}({})"), spelling, fmt::join(operands, ", "));
}

}  // namespace tessera::generator
