#include "generator/analysis/losers.hpp"

#include <algorithm>
#include <set>

#include "generator/analysis/labeller.hpp"
#include "generator/production_tables.hpp"

namespace tessera::generator {
namespace {

/// Follows the cheapest covers downward from every tree that can stand alone.
class Winners {
 public:
  Winners(const mdesc::Grammar& grammar, const Reachable& reachable)
      : grammar_(grammar),
        reachable_(reachable),
        steps_to_(reachable.smallest().size()),
        wins_(grammar.rules.size()) {
    for (const Step& step : reachable.steps()) steps_to_[*reachable.result_of(step)].push_back(&step);
    for (unsigned tree = 0; tree < steps_to_.size(); ++tree) {
      for (const unsigned goal : reachable.goals_of(reachable.smallest()[tree].sort)) demand(tree, goal);
    }
    while (!open_.empty()) {
      const auto [tree, nonterminal] = open_.back();
      open_.pop_back();
      for (const Step* step : steps_to_[tree]) derive(*step, nonterminal);
    }
  }

  bool has(unsigned rule) const { return wins_[rule]; }

 private:
  void demand(unsigned tree, unsigned nonterminal) {
    if (demanded_.emplace(tree, nonterminal).second) open_.emplace_back(tree, nonterminal);
  }

  void derive(const Step& step, unsigned nonterminal) {
    if (step.table == nullptr) return;
    std::optional<unsigned> chosen;
    if (nonterminal < grammar_.nonterminals.size()) {
      chosen = reachable_.choice(step, nonterminal);
      if (chosen == no_production) return;
      const mdesc::Production& production = grammar_.productions[*chosen];
      if (!wins_[production.rule]) {
        wins_[production.rule] = true;
        if (const auto spill = spill_rule_for(production, grammar_)) wins_[*spill] = true;
      }
      if (production.pattern.is_nonterminal()) return derive(step, production.pattern.nonterminal);
    }

    // A helper nonterminal has one rule, and no production.
    for (const FlatRule& rule : step.table->group.rules) {
      if (rule.nonterminal != nonterminal || rule.production != chosen) continue;
      for (unsigned position = 0; position < rule.kids.size(); ++position) {
        if (!followed_.emplace(step.terminal, position, step.kids[position], rule.kids[position]).second)
          continue;
        for (const unsigned tree : reachable_.stand_ins(step, position)) demand(tree, rule.kids[position]);
      }
    }
  }

  const mdesc::Grammar& grammar_;
  const Reachable& reachable_;
  std::vector<std::vector<const Step*>> steps_to_;
  std::vector<bool> wins_;
  std::set<std::pair<unsigned, unsigned>> demanded_;
  std::vector<std::pair<unsigned, unsigned>> open_;
  std::set<std::tuple<ir::Terminal, unsigned, unsigned, unsigned>> followed_;
};

/// Looks for a smallest tree that the production matches.
void find_example(const mdesc::Production& production, const mdesc::Grammar& grammar,
                  const Reachable& reachable, Labeller& labeller, Loser& loser) {
  const mdesc::Pattern& pattern = production.pattern;
  const unsigned variant_count = production.guards.empty() ? 1 : 20;
  for (const Step& step : reachable.steps()) {
    if (pattern.is_nonterminal() ? reachable.choice(step, pattern.nonterminal) == no_production
                                 : !std::ranges::binary_search(pattern.terminals, step.terminal)) {
      continue;
    }
    for (unsigned tried = 0; tried < variant_count; ++tried) {
      Nodes tree = reachable.tree_of(step, tried ^ 1);
      const std::uint32_t root = tree.size() - 1;
      labeller.label(tree);
      if (labeller.mismatch(production, root)) continue;

      const Best& best = labeller.best({root, grammar.rule_of(production).nonterminal});
      const unsigned winner = grammar.productions[best.production].rule;
      if (winner != loser.rule) loser.rival = winner;
      loser.rival_cost = best.cost;
      loser.cost = labeller.cost_of(production, root);
      loser.tree = std::move(tree);
      return;
    }
  }
}

}  // namespace

std::vector<Loser> find_losers(const mdesc::Grammar& grammar, const Automaton& automaton,
                               std::span<const ir::Terminal> terminals) {
  const Reachable reachable(grammar, automaton, terminals, Reachable::Scope::possible);
  const Winners winners(grammar, reachable);
  Labeller labeller(grammar);

  std::vector<Loser> losers;
  for (const mdesc::Production& production : grammar.productions) {
    if (winners.has(production.rule)) continue;
    if (losers.empty() || losers.back().rule != production.rule) losers.push_back({production.rule});
    if (losers.back().tree.empty()) find_example(production, grammar, reachable, labeller, losers.back());
  }
  return losers;
}

}  // namespace tessera::generator
