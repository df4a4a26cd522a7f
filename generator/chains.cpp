#include "generator/chains.hpp"

#include <climits>

namespace tessera::generator {

std::vector<Chain> cheapest_chains(const mdesc::Grammar& grammar) {
  std::vector<Chain> steps;
  for (unsigned number = 0; number < grammar.productions.size(); ++number) {
    const mdesc::Production& production = grammar.productions[number];
    if (!production.pattern.is_nonterminal()) continue;
    const mdesc::Rule& rule = grammar.rule_of(production);
    const unsigned from = production.pattern.nonterminal;
    steps.push_back({from, rule.nonterminal, rule.cost, number, grammar.nonterminals[from].is_class()});
  }

  constexpr unsigned unreached = UINT_MAX / 2;
  std::vector<Chain> chains;
  for (unsigned from = 0; from < grammar.nonterminals.size(); ++from) {
    std::vector<Chain> best(grammar.nonterminals.size(), {from, from, unreached, 0, false});
    best[from].cost = 0;
    for (bool improved = true; std::exchange(improved, false);) {
      for (const Chain& step : steps) {
        const unsigned cost = best[step.from].cost + step.cost;
        if (cost >= best[step.to].cost) continue;
        best[step.to] = {from, step.to, cost, step.last_production,
                         step.leaves_class || best[step.from].leaves_class};
        improved = true;
      }
    }
    for (const Chain& chain : best) {
      if (chain.to != from) chains.push_back(chain);
    }
  }
  return chains;
}

std::vector<std::vector<Chain>> chains_by_source(const mdesc::Grammar& grammar) {
  std::vector<std::vector<Chain>> lists(grammar.nonterminals.size());
  for (const Chain& chain : cheapest_chains(grammar)) lists[chain.from].push_back(chain);
  return lists;
}

}  // namespace tessera::generator
