#include "cli/explain/cover.hpp"

#include <fmt/core.h>

namespace tessera::cli {
namespace {

void add_nodes(const mdesc::Pattern& pattern, const generator::Nodes& nodes, std::uint32_t at,
               std::vector<std::uint32_t>& found) {
  if (pattern.is_nonterminal() && !pattern.is_repeat) return;
  found.push_back(at);
  for (unsigned position = 0; position < nodes[at].kids.size() && nodes[at].kids[position] != 0; ++position)
    add_nodes(pattern.is_repeat ? pattern : pattern.kids[position], nodes, nodes[at].kids[position], found);
}

}  // namespace

Cover::Cover(const Subject& subject, const DescribedTarget& described)
    : subject(subject), described(described), grammar(described.grammar()), labeller(grammar) {
  labeller.label(subject.nodes);
  const generator::Goal goal{subject.root(), subject.goal};
  if (labeller.best(goal).exists()) add_tiles(goal, 0, 0);
}

void Cover::add_tiles(generator::Goal goal, unsigned depth, std::size_t instruction) {
  const mdesc::Production& production = grammar.productions[labeller.best(goal).production];
  const bool is_part =
      grammar.is_machine && grammar.nonterminals[goal.nonterminal].kind == mdesc::Nonterminal::Kind::operand;
  if (!is_part) instruction = tiles.size();
  tiles.push_back({goal, &production, depth, instruction, {}});
  add_nodes(production.pattern, subject.nodes, goal.node, tiles.back().nodes);
  for (const generator::Goal inner : labeller.goals_of(production.pattern, goal.node))
    add_tiles(inner, depth + 1, instruction);
}

std::string Cover::costs_at(std::uint32_t node) const {
  std::string text;
  for (unsigned id = 0; id < grammar.nonterminals.size(); ++id) {
    const generator::Best& best = labeller.best({node, id});
    if (best.exists())
      text += fmt::format("{}{}={}", text.empty() ? "" : " ", grammar.nonterminals[id].name, best.cost);
  }
  return text.empty() ? "no nonterminal" : text;
}

std::string Cover::name_of(std::uint32_t node) const {
  return fmt::format("#{} ({})", node, subject.node_texts[node]);
}

}  // namespace tessera::cli
