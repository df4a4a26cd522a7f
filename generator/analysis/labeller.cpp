#include "generator/analysis/labeller.hpp"

#include <algorithm>

namespace tessera::generator {

std::uint32_t follow(std::span<const ir::TreeNode> nodes, std::uint32_t root, const mdesc::Path& path) {
  for (const unsigned position : path) root = nodes[root].kids[position];
  return root;
}

bool holds(const mdesc::Guard& guard, std::span<const ir::TreeNode> nodes, std::uint32_t root,
           const mdesc::Grammar& grammar) {
  const auto at = [&](std::size_t number) { return follow(nodes, root, guard.paths[number]); };
  if (!guard.condition) return ir::are_equal_trees(nodes.data(), at(0), at(1));
  std::vector<std::int64_t> values(guard.paths.size());
  for (std::size_t number = 0; number < values.size(); ++number) values[number] = nodes[at(number)].value;
  return evaluate(*guard.condition, grammar.functions, values) != 0;
}

Labeller::Labeller(const mdesc::Grammar& grammar)
    : grammar_(grammar),
      count_(grammar.nonterminals.size()),
      chains_(grammar),
      productions_by_terminal_(grammar.terminal_count()) {
  for (unsigned number = 0; number < grammar.productions.size(); ++number) {
    for (const ir::Terminal terminal : grammar.productions[number].pattern.terminals)
      productions_by_terminal_[terminal].push_back(number);
  }
}

void Labeller::label(std::span<const ir::TreeNode> nodes) {
  nodes_ = nodes;
  best_.assign(nodes.size() * count_, {});
  for (std::uint32_t node = 1; node < nodes.size(); ++node) label_node(node);
}

void Labeller::label_node(std::uint32_t node) {
  Best* const here = &best_[node * count_];
  for (const unsigned number : productions_by_terminal_[nodes_[node].terminal]) {
    const mdesc::Production& production = grammar_.productions[number];
    if (mismatch(production, node)) continue;
    Best& best = here[grammar_.rule_of(production).nonterminal];
    if (const std::uint64_t cost = cost_of(production, node); cost < best.cost) best = {cost, number};
  }
  chains_.apply({here, count_}, nodes_[node].kids[0] == 0);
}

std::optional<Mismatch> Labeller::mismatch(const mdesc::Production& production, std::uint32_t node) const {
  if (const auto found = mismatch(production.pattern, node)) return found;
  for (const mdesc::Guard& guard : production.guards) {
    if (!holds(guard, nodes_, node, grammar_))
      return Mismatch{Mismatch::guard, node, &production.pattern, &guard};
  }
  return std::nullopt;
}

std::optional<Mismatch> Labeller::mismatch(const mdesc::Pattern& pattern, std::uint32_t node) const {
  if (pattern.is_nonterminal()) {
    if (best({node, pattern.nonterminal}).exists()) return std::nullopt;
    return Mismatch{Mismatch::nonterminal, node, &pattern};
  }
  const ir::TreeNode& tree = nodes_[node];
  if (!std::ranges::binary_search(pattern.terminals, tree.terminal))
    return Mismatch{Mismatch::terminal, node, &pattern};
  for (const mdesc::Expression& condition : pattern.conditions) {
    if (evaluate(condition, grammar_.functions, {&tree.value, 1}) == 0)
      return Mismatch{Mismatch::condition, node, &pattern};
  }
  for (std::size_t position = 0; position < pattern.kids.size(); ++position) {
    if (const auto found = mismatch(pattern.kids[position], tree.kids[position])) return found;
  }
  return std::nullopt;
}

std::uint64_t Labeller::cost_of(const mdesc::Production& production, std::uint32_t node) const {
  return grammar_.rule_of(production).cost + cost_below(production.pattern, node);
}

std::uint64_t Labeller::cost_below(const mdesc::Pattern& pattern, std::uint32_t node) const {
  if (pattern.is_nonterminal()) return best({node, pattern.nonterminal}).cost;
  std::uint64_t cost = 0;
  for (std::size_t position = 0; position < pattern.kids.size(); ++position)
    cost += cost_below(pattern.kids[position], nodes_[node].kids[position]);
  return cost;
}

std::vector<Goal> Labeller::goals_of(const mdesc::Pattern& pattern, std::uint32_t node) const {
  if (pattern.is_repeat) return {};
  if (pattern.is_nonterminal()) return {{node, pattern.nonterminal}};
  std::vector<Goal> goals;
  for (std::size_t position = 0; position < pattern.kids.size(); ++position) {
    for (const Goal goal : goals_of(pattern.kids[position], nodes_[node].kids[position]))
      goals.push_back(goal);
  }
  return goals;
}

}  // namespace tessera::generator
