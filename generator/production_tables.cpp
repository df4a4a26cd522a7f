#include "generator/production_tables.hpp"

#include <algorithm>

namespace tessera::generator {
namespace {

using ir::OperandSpec;
using mdesc::Nonterminal;
using mdesc::Operand;

std::uint16_t packed(const mdesc::Path& path) {
  unsigned bits = 0;
  for (std::size_t step = 0; step < path.size(); ++step) bits |= (path[step] + 1) << 2 * step;
  return bits;
}

/// Whether the rule's instruction would be empty, whatever its operands.
bool is_silent(const mdesc::Rule& rule, const mdesc::Grammar& grammar) {
  const auto is_form = [&](const Operand& operand) {
    return spec_kind(operand, grammar) == OperandSpec::form;
  };
  return rule.action.type.kind == mdesc::ValueType::nothing && std::ranges::none_of(rule.operands, is_form) &&
         (rule.tied_operand || !grammar.nonterminals[rule.nonterminal].is_allocated());
}

}  // namespace

std::optional<OperandSpec::Kind> spec_kind(const Operand& operand, const mdesc::Grammar& grammar) {
  switch (operand.kind) {
    case Operand::Kind::result: return OperandSpec::result;
    case Operand::Kind::temporary: return OperandSpec::temporary;
    case Operand::Kind::size:
    case Operand::Kind::source_size: return std::nullopt;
    case Operand::Kind::subtree: break;
    default: return OperandSpec::value;
  }
  const Nonterminal& nonterminal = grammar.nonterminals[operand.nonterminal];
  if (nonterminal.kind == Nonterminal::Kind::operand) return OperandSpec::form;
  return nonterminal.is_allocated() ? OperandSpec::input : OperandSpec::stacked;
}

ProductionTables tabulate_productions(const mdesc::Grammar& grammar) {
  ProductionTables tables;
  std::vector<OperandSpec>& specs = tables.operand_specs;
  for (const mdesc::Production& production : grammar.productions) {
    const mdesc::Rule& rule = grammar.rule_of(production);
    const bool may_be_spilled = spill_rule_for(production, grammar).has_value();
    const std::uint32_t first = specs.size();
    for (unsigned number = 0; number < rule.operands.size(); ++number) {
      const Operand& operand = rule.operands[number];
      const auto kind = spec_kind(operand, grammar);
      if (!kind) continue;
      specs.push_back({packed(production.operand_paths[number]), *kind,
                       static_cast<std::uint8_t>(operand.nonterminal),
                       static_cast<std::uint8_t>(operand.fixed_register.value_or(OperandSpec::not_fixed)),
                       may_be_spilled, rule.tied_operand == number});
    }
    tables.productions.push_back({rule.clobbers, first, static_cast<std::uint16_t>(specs.size() - first),
                                  static_cast<std::uint16_t>(production.rule),
                                  static_cast<std::uint16_t>(rule.cost), rule.has_early_result,
                                  is_silent(rule, grammar)});
  }
  return tables;
}

std::optional<unsigned> spill_rule_for(const mdesc::Production& production, const mdesc::Grammar& grammar) {
  const mdesc::Rule& rule = grammar.rule_of(production);
  const auto needs_register = [](const Operand& operand) {
    return operand.fixed_register || operand.kind == Operand::Kind::temporary;
  };
  if (!production.pattern.is_nonterminal() || std::ranges::any_of(rule.operands, needs_register))
    return std::nullopt;
  const Nonterminal& source = grammar.nonterminals[production.pattern.nonterminal];
  if (source.kind != Nonterminal::Kind::registers) return std::nullopt;

  for (const mdesc::Production& other : grammar.productions) {
    const mdesc::Rule& candidate = grammar.rule_of(other);
    const auto is_matched = [&](ir::Type type) {
      return std::ranges::binary_search(other.pattern.terminals, ir::terminal(ir::Op::spill, type));
    };
    if (candidate.nonterminal == rule.nonterminal && std::ranges::all_of(source.types, is_matched) &&
        candidate.operands[0].kind == Operand::Kind::spill && candidate.clobbers == 0 &&
        std::ranges::none_of(candidate.operands, needs_register)) {
      return other.rule;
    }
  }
  return std::nullopt;
}

std::vector<std::optional<unsigned>> spill_rules(const mdesc::Grammar& grammar) {
  std::vector<std::optional<unsigned>> rules(grammar.rules.size());
  for (const mdesc::Production& production : grammar.productions)
    rules[production.rule] = spill_rule_for(production, grammar);
  return rules;
}

}  // namespace tessera::generator
