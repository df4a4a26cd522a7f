// Each rule of the cover is a box around its nodes. The rules of one instruction have one colour.
#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "cli/explain/reports.hpp"

namespace tessera::cli {
namespace {

constexpr std::array colours{"#cfe8ff", "#ffe3b8", "#d5f2cf", "#f5d3e8", "#e2dbff", "#fff4b0", "#c9f1ee"};

/// Each line ends in `line_end`: `\\n` centres it, and `\\l` sets it flush left.
std::string label(const std::vector<std::string>& lines, std::string_view line_end) {
  std::string text = "label=\"";
  for (const std::string& line : lines) {
    for (const char c : line) {
      if (c == '"' || c == '\\') text += '\\';
      text += c == '&' ? "&amp;" : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
    }
    text += line_end;
  }
  return text + '"';
}

std::string picture_of(const Cover& cover, std::size_t number) {
  const Subject& subject = cover.subject;
  const auto id = [&](std::uint32_t node) { return fmt::format("t{}n{}", number, node); };
  std::vector<std::string> caption{subject.title};
  if (!subject.instructions.empty()) caption.emplace_back();
  caption.insert(caption.end(), subject.instructions.begin(), subject.instructions.end());
  std::string text = fmt::format("  subgraph cluster_{} {{\n    {}; labelloc=b; color=gray\n", number,
                                 label(caption, "\\l"));

  for (std::uint32_t node = 1; node < subject.nodes.size(); ++node) {
    text += fmt::format(
        "    {} [{}]\n", id(node),
        label({fmt::format("#{} {}", node, subject.node_texts[node]), cover.costs_at(node)}, "\\n"));
    for (const std::uint32_t kid : subject.nodes[node].kids) {
      if (kid != 0) text += fmt::format("    {} -> {}\n", id(node), id(kid));
    }
  }

  // Chain rules have no nodes, so they are listed in the box that follows them.
  std::vector<std::string> rules;
  std::vector<std::size_t> instructions;
  for (const Tile& tile : cover.tiles) {
    const std::string place = std::filesystem::path(cover.place_of(*tile.production)).filename();
    rules.push_back(
        fmt::format("{}   [{}]", generator::production_text(*tile.production, cover.grammar), place));
    if (tile.nodes.empty()) continue;
    const std::size_t colour = std::ranges::find(instructions, tile.instruction) - instructions.begin();
    const bool is_register = tile.nodes.size() == 1 && subject.node_texts[tile.goal.node].starts_with("reg.");
    if (colour == instructions.size() && !is_register) instructions.push_back(tile.instruction);
    text += fmt::format(
        "    subgraph cluster_{}_{} {{\n      {}; labelloc=t; style=\"filled,rounded\"; fillcolor=\"{}\"\n   "
        "  ",
        number, tile.goal.node, label(std::exchange(rules, {}), "\\l"),
        is_register ? "#f0f0f0" : colours[colour % colours.size()]);
    for (const std::uint32_t node : tile.nodes) text += " " + id(node);
    text += "\n    }\n";
  }
  return text + "  }\n";
}

}  // namespace

std::string as_dot(const std::deque<Cover>& covers) {
  std::string text =
      "digraph cover {\n"
      "  graph [fontname=monospace, fontsize=10, labeljust=l]\n"
      "  node [fontname=monospace, fontsize=10, shape=box, style=filled, fillcolor=white]\n"
      "  edge [arrowhead=none]\n";
  for (std::size_t number = 0; number < covers.size(); ++number) text += picture_of(covers[number], number);
  return text + "}\n";
}

}  // namespace tessera::cli
