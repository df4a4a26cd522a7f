#include <fmt/core.h>

#include <algorithm>

#include "cli/explain/reports.hpp"

namespace tessera::cli {
namespace {

/// Lines of two cells, with the second cells below each other.
class Columns {
 public:
  void add(std::string left, std::string right) {
    width_ = std::max(width_, left.size());
    rows_.emplace_back(std::move(left), std::move(right));
  }

  std::string text() const {
    std::string text;
    for (const auto& [left, right] : rows_) text += fmt::format("  {:{}}   {}\n", left, width_, right);
    return text;
  }

 private:
  std::size_t width_ = 0;
  std::vector<std::pair<std::string, std::string>> rows_;
};

void add_nodes(const Cover& cover, std::uint32_t node, unsigned depth, Columns& columns) {
  columns.add(fmt::format("{:{}}#{} {}", "", 2 * depth, node, cover.subject.node_texts[node]),
              cover.costs_at(node));
  for (const std::uint32_t kid : cover.subject.nodes[node].kids) {
    if (kid != 0) add_nodes(cover, kid, depth + 1, columns);
  }
}

}  // namespace

std::string as_text(const Cover& cover) {
  const Subject& subject = cover.subject;
  const std::string& goal = cover.grammar.nonterminals[subject.goal].name;
  Columns nodes;
  add_nodes(cover, subject.root(), 0, nodes);
  std::string text = fmt::format("{}, with the cost of each nonterminal:\n{}", subject.title, nodes.text());
  if (cover.tiles.empty()) return text + fmt::format("No cover makes it a '{}'.\n", goal);

  Columns tiles;
  for (const Tile& tile : cover.tiles) {
    tiles.add(fmt::format("{:{}}#{} {}", "", 2 * tile.depth, tile.goal.node,
                          generator::production_text(*tile.production, cover.grammar)),
              fmt::format("cost {:<3} {}", cover.grammar.rule_of(*tile.production).cost,
                          cover.place_of(*tile.production)));
  }
  text += fmt::format("Cover, of cost {}:\n{}", cover.labeller.best(cover.tiles[0].goal).cost, tiles.text());
  if (!subject.instructions.empty()) text += "Instructions:\n";
  for (const std::string& instruction : subject.instructions) text += "  " + instruction + '\n';
  return text;
}

}  // namespace tessera::cli
