#include "generator/analysis/structure.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "generator/chains.hpp"

namespace tessera::generator {
namespace {

using mdesc::Grammar;
using mdesc::Production;

/// Repeats `add(production, set)` until it changes nothing.
template <class Add>
std::vector<bool> close(std::vector<bool> set, const Grammar& grammar, Add add) {
  for (std::vector<bool> before; before != set;) {
    before = set;
    for (const Production& production : grammar.productions) add(production, set);
  }
  return set;
}

std::vector<bool> needed_nonterminals(const Grammar& grammar) {
  std::vector<bool> roots;
  for (const mdesc::Nonterminal& nonterminal : grammar.nonterminals)
    roots.push_back(roots.empty() || nonterminal.is_class());
  return close(roots, grammar, [&](const Production& production, std::vector<bool>& needed) {
    if (!needed[grammar.rule_of(production).nonterminal]) return;
    for_each_nonterminal(production.pattern, [&](unsigned id) { needed[id] = true; });
  });
}

std::vector<bool> derivable_nonterminals(const Grammar& grammar) {
  const std::vector<bool> none(grammar.nonterminals.size());
  return close(none, grammar, [&](const Production& production, std::vector<bool>& derivable) {
    bool has_operands = true;
    for_each_nonterminal(production.pattern,
                         [&](unsigned id) { has_operands = has_operands && derivable[id]; });
    if (has_operands) derivable[grammar.rule_of(production).nonterminal] = true;
  });
}

void check_cycles(const Grammar& grammar, Diagnostics& diagnostics) {
  // For each free chain, the nonterminal before its last.
  std::map<std::pair<unsigned, unsigned>, unsigned> before_last;
  for (const Chain& chain : cheapest_chains(grammar)) {
    if (chain.cost == 0)
      before_last[{chain.from, chain.to}] = grammar.productions[chain.last_production].pattern.nonterminal;
  }

  std::set<unsigned> reported;
  for (const Production& production : grammar.productions) {
    const mdesc::Rule& rule = grammar.rule_of(production);
    const unsigned first = rule.nonterminal;
    unsigned next = production.pattern.nonterminal;
    if (!production.pattern.is_nonterminal() || rule.cost != 0 || reported.contains(first)) continue;
    if (next != first && !before_last.contains({first, next})) continue;

    std::string cycle = grammar.nonterminals[first].name;
    for (; next != first; next = before_last.at({first, next})) {
      cycle += ": " + grammar.nonterminals[next].name;
      reported.insert(next);
    }
    diagnostics.warning(rule.location,
                        fmt::format("these chain rules form a cycle that costs nothing: {}: {}", cycle,
                                    grammar.nonterminals[first].name));
  }
}

/// A guard on a loop's columns may leave out some rows, but hardly all.
void check_constant_guards(const Grammar& grammar, Diagnostics& diagnostics) {
  std::set<Location> without_productions;
  for (const mdesc::Rule& rule : grammar.rules) without_productions.insert(rule.location);
  for (const Production& production : grammar.productions)
    without_productions.erase(grammar.rule_of(production).location);
  for (const Location location : without_productions)
    diagnostics.warning(location, "this rule can never win: its guard never holds");
}

}  // namespace

std::vector<bool> check_structure(const Grammar& grammar, Diagnostics& diagnostics) {
  const std::vector<bool> needed = needed_nonterminals(grammar);
  const std::vector<bool> derivable = derivable_nonterminals(grammar);
  std::vector<bool> is_useless;
  for (const mdesc::Nonterminal& nonterminal : grammar.nonterminals) {
    const std::size_t id = is_useless.size();
    is_useless.push_back(!needed[id] || !derivable[id]);
    if (!needed[id]) {
      diagnostics.warning(
          nonterminal.location,
          fmt::format("'{}' is unreachable: no rule leads to it from {}", nonterminal.name,
                      grammar.is_machine ? "'stmt' or a class" : "'" + grammar.nonterminals[0].name + "'"));
    } else if (!derivable[id]) {
      diagnostics.warning(nonterminal.location,
                          fmt::format("no tree can be '{}': it has no rule whose operands can all be covered",
                                      nonterminal.name));
    }
  }
  check_cycles(grammar, diagnostics);
  check_constant_guards(grammar, diagnostics);
  return is_useless;
}

}  // namespace tessera::generator
