#include "generator/analysis/gaps.hpp"

#include <algorithm>

#include "generator/analysis/labeller.hpp"

namespace tessera::generator {
namespace {

constexpr unsigned variant_count = 200;

/// Costs do not decide what has a cover, and without them the states cannot drift apart.
std::optional<Automaton> automaton_without_costs(mdesc::Grammar grammar) {
  for (mdesc::Rule& rule : grammar.rules) rule.cost = 0;
  return build_automaton(grammar);
}

Gap confirm(const Step& step, const Reachable& reachable, Labeller& labeller) {
  for (unsigned variant = 1; variant < variant_count; ++variant) {
    Nodes tree = reachable.tree_of(step, variant);
    labeller.label(tree);
    const std::uint32_t root = tree.size() - 1;
    const auto is_reached = [&](unsigned goal) { return labeller.best({root, goal}).exists(); };
    if (std::ranges::none_of(reachable.goals_of(step.sort), is_reached)) return {std::move(tree), true};
  }
  return {reachable.tree_of(step, 1), false};
}

}  // namespace

std::optional<std::vector<Gap>> find_gaps(const mdesc::Grammar& grammar,
                                          std::span<const ir::Terminal> terminals) {
  const std::optional<Automaton> automaton = automaton_without_costs(grammar);
  if (!automaton) return std::nullopt;
  const Reachable reachable(grammar, *automaton, terminals, Reachable::Scope::certain);
  Labeller labeller(grammar);

  std::vector<Gap> gaps;
  for (const Step& step : reachable.steps()) {
    if (reachable.is_covered(step)) continue;
    const auto known =
        std::ranges::find(gaps, step.terminal, [](const Gap& gap) { return gap.tree.back().terminal; });
    if (known == gaps.end()) {
      gaps.push_back(confirm(step, reachable, labeller));
    } else if (!known->is_confirmed) {
      if (Gap gap = confirm(step, reachable, labeller); gap.is_confirmed) *known = std::move(gap);
    }
  }
  return gaps;
}

}  // namespace tessera::generator
