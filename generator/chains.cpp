#include "generator/chains.hpp"

#include <climits>
#include <utility>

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

ChainRules::ChainRules(const mdesc::Grammar& grammar)
    : by_source_(grammar.nonterminals.size()), ranks_by_source_(grammar.burg_text.has_value()) {
  for (const Chain& chain : cheapest_chains(grammar)) by_source_[chain.from].push_back(chain);
}

std::size_t ChainRules::apply(std::span<Best> best, bool is_leaf) {
  const auto rank_of = [&](const Best& source) { return ranks_by_source_ ? source.production : 0; };
  direct_.assign(best.begin(), best.end());
  ranks_.clear();
  for (const Best& direct : direct_) ranks_.push_back(is_leaf ? 0 : rank_of(direct));

  std::size_t tried = 0;
  for (unsigned source = 0; source < direct_.size(); ++source) {
    if (!direct_[source].exists()) continue;
    tried += from(source).size();
    for (const Chain& chain : from(source)) {
      const std::pair offered(direct_[source].cost + chain.cost, rank_of(direct_[source]));
      if (offered >= std::pair(best[chain.to].cost, ranks_[chain.to])) continue;
      best[chain.to] = {offered.first, chain.last_production};
      ranks_[chain.to] = offered.second;
    }
  }
  return tried;
}

}  // namespace tessera::generator
