#include "generator/peephole_tables.hpp"

#include <algorithm>

namespace tessera::generator {
namespace {

using ir::Op;
using ir::RuleTraits;

bool is_own(ir::Terminal terminal) {
  return terminal >= ir::terminal_count;
}

bool accesses_memory(ir::Terminal terminal) {
  return !is_own(terminal) && (ir::split(terminal).op == Op::load || ir::split(terminal).op == Op::store);
}

bool has_effect(ir::Terminal terminal) {
  return is_own(terminal) || has(ir::split(terminal).op, ir::effect);
}

bool mentions(const mdesc::Pattern& pattern, bool (*is_wanted)(ir::Terminal)) {
  return std::ranges::any_of(pattern.terminals, is_wanted) ||
         std::ranges::any_of(pattern.kids,
                             [&](const mdesc::Pattern& kid) { return mentions(kid, is_wanted); });
}

RuleTraits::Kind kind_of(const mdesc::Production& production, const mdesc::Grammar& grammar) {
  const mdesc::Pattern& pattern = production.pattern;
  const mdesc::Nonterminal::Kind left = grammar.nonterminals[grammar.rule_of(production).nonterminal].kind;
  if (left == mdesc::Nonterminal::Kind::registers)
    return mentions(pattern, has_effect) ? RuleTraits::barrier : RuleTraits::plain;
  if (pattern.is_nonterminal() || is_own(pattern.terminals[0])) return RuleTraits::barrier;
  const Op op = ir::split(pattern.terminals[0]).op;
  if (op == Op::branch) return RuleTraits::branch;
  if (op == Op::jump) return RuleTraits::jump;
  return has(op, ir::terminator) || op == Op::tail_call ? RuleTraits::exit : RuleTraits::barrier;
}

}  // namespace

PeepholeTables tabulate_peepholes(const mdesc::Grammar& grammar) {
  PeepholeTables tables{std::vector<RuleTraits>(grammar.rules.size()), {}};
  for (std::size_t number = 0; number < grammar.productions.size(); ++number) {
    const mdesc::Production& production = grammar.productions[number];
    tables.traits[production.rule] = {kind_of(production, grammar), static_cast<std::uint16_t>(number)};
  }
  for (const mdesc::Peephole& peephole : grammar.peepholes) {
    const ir::PeepholeMask bit = ir::PeepholeMask{1} << tables.rules.size();
    ir::PeepholeRule& made = tables.rules.emplace_back(ir::PeepholeRule{peephole.relation, false, {}});
    for (const unsigned place : {0, 1}) {
      for (const unsigned rule : peephole.steps[place].rules) {
        tables.traits[rule].steps[place] |= bit;
        made.touches_memory |=
            mentions(grammar.productions[tables.traits[rule].production].pattern, accesses_memory);
      }
      for (const unsigned rule : peephole.steps[place].inner_rules)
        tables.traits[rule].inner_steps[place] |= bit;
      made.has_inner_step[place] = !peephole.steps[place].inner_rules.empty();
    }
  }
  return tables;
}

}  // namespace tessera::generator
