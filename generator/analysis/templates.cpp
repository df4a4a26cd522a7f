#include "generator/analysis/templates.hpp"

#include <fmt/core.h>

#include <set>

namespace tessera::generator {
namespace {

using mdesc::Expression;
using mdesc::Nonterminal;
using mdesc::Operand;
using Locals = std::set<std::size_t>;

/// Finds the locals that one side of instructions, the text or the bytes, depends on.
class Dependence {
 public:
  Dependence(const mdesc::Grammar& grammar, std::size_t side) : side_(side) {
    for (const mdesc::Function& function : grammar.functions) parameters_.push_back(of(function.body));
  }

  Locals of(const Expression& expression) const {
    if (expression.kind == Expression::Kind::local) return {static_cast<std::size_t>(expression.number)};
    Locals locals;
    for (std::size_t position = 0; position < expression.operands.size(); ++position) {
      if (expression.kind == Expression::Kind::instruction && position != side_) continue;
      if (expression.kind == Expression::Kind::call && !parameters_[expression.number].contains(position))
        continue;
      locals.merge(of(expression.operands[position]));
    }
    return locals;
  }

 private:
  std::size_t side_;
  std::vector<Locals> parameters_;
};

bool is_guarded(const mdesc::Pattern& pattern, unsigned operand) {
  return (pattern.operand == operand && !pattern.conditions.empty()) ||
         std::ranges::any_of(pattern.kids,
                             [&](const mdesc::Pattern& kid) { return is_guarded(kid, operand); });
}

/// A fixed register goes without saying, and a guard may leave a constant just one value.
bool must_be_named(unsigned number, const mdesc::Production& production, const mdesc::Grammar& grammar) {
  const Operand& operand = grammar.rule_of(production).operands[number];
  switch (operand.kind) {
    case Operand::Kind::size:
    case Operand::Kind::source_size: return false;
    case Operand::Kind::constant: return production.guards.empty() && !is_guarded(production.pattern, number);
    case Operand::Kind::result:
    case Operand::Kind::subtree:
    case Operand::Kind::temporary: break;
    default: return true;
  }
  const Nonterminal& home = grammar.nonterminals[operand.nonterminal];
  if (home.kind == Nonterminal::Kind::operand) return !home.value.is_output();
  return home.is_allocated() && !operand.fixed_register && home.registers.size() != 1;
}

std::optional<unsigned> first_left_out(const mdesc::Production& production, const Dependence& dependence,
                                       const mdesc::Grammar& grammar) {
  const mdesc::Rule& rule = grammar.rule_of(production);
  Locals named = dependence.of(rule.action);
  const bool is_silent = rule.action.type.kind == mdesc::ValueType::nothing;
  if (rule.tied_operand && (is_silent || named.contains(0) || named.contains(*rule.tied_operand)))
    named.insert({0, *rule.tied_operand});
  for (unsigned number = 0; number < rule.operands.size(); ++number) {
    if (!named.contains(number) && must_be_named(number, production, grammar)) return number;
  }
  return std::nullopt;
}

std::string complaint(std::string_view part, const Operand& operand, const mdesc::Grammar& grammar) {
  if (!operand.name.empty()) {
    return fmt::format("this rule's {0} does not name its operand '{1}'{2}", part, operand.name,
                       part == "encoding" ? "" : ", which a string writes as {" + operand.name + "}");
  }
  const bool is_result = operand.kind == Operand::Kind::result;
  return fmt::format("this rule's {} does not name its {}: call it something, as in '{}:{}'", part,
                     is_result ? "result" : "operand", is_result ? 'd' : 'a',
                     grammar.nonterminals[operand.nonterminal].name);
}

}  // namespace

void check_templates(const mdesc::Grammar& grammar, Diagnostics& diagnostics) {
  std::set<Location> reported;
  for (std::size_t side = 0; side < (grammar.has_encodings ? 2U : 1U); ++side) {
    const Dependence dependence(grammar, side);
    for (const mdesc::Production& production : grammar.productions) {
      const mdesc::Rule& rule = grammar.rule_of(production);
      const auto left_out = first_left_out(production, dependence, grammar);
      if (!left_out || !reported.insert(rule.location).second) continue;
      diagnostics.warning(rule.location,
                          complaint(side == 0 ? "template" : "encoding", rule.operands[*left_out], grammar));
    }
  }
}

}  // namespace tessera::generator
