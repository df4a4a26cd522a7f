#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "cli/explain/reports.hpp"
#include "cli/program.hpp"

namespace tessera::cli {
namespace {

using generator::Mismatch;
using mdesc::Pattern;
using mdesc::Production;

/// Of the commuted forms and the rows of a loop, the one that got furthest is reported.
struct Verdict {
  std::size_t progress = 0;
  std::string text{};
};

constexpr std::size_t guard_progress = 1000;
constexpr std::size_t match_progress = 2000;

class Inquiry {
 public:
  Inquiry(const Cover& cover, const Production& production)
      : cover_(cover),
        grammar_(cover.grammar),
        production_(production),
        rule_(grammar_.rule_of(production)) {}

  /// Nothing if the node does not even have the rule's operator.
  Verdict at(std::uint32_t node) const {
    const std::optional<Mismatch> mismatch = cover_.labeller.mismatch(production_, node);
    if (!mismatch) return after_match(node);
    if (mismatch->cause == Mismatch::nonterminal && production_.pattern.is_nonterminal()) return {};
    if (mismatch->cause == Mismatch::terminal && mismatch->node == node &&
        !is_same_operator(production_.pattern, node))
      return {};

    const bool is_guard = mismatch->cause == Mismatch::condition || mismatch->cause == Mismatch::guard;
    std::size_t progress = 1;
    count_until(production_.pattern, mismatch->pattern, progress);
    return {progress + (is_guard ? guard_progress : 0), describe(*mismatch)};
  }

 private:
  bool is_same_operator(const Pattern& pattern, std::uint32_t node) const {
    const ir::Terminal found = cover_.subject.nodes[node].terminal;
    const ir::Terminal wanted = pattern.terminals[0];
    return std::max(found, wanted) < grammar_.first_own_terminal() &&
           ir::split(found).op == ir::split(wanted).op;
  }

  static bool count_until(const Pattern& pattern, const Pattern* end, std::size_t& count) {
    if (&pattern == end) return true;
    ++count;
    return std::ranges::any_of(pattern.kids,
                               [&](const Pattern& kid) { return count_until(kid, end, count); });
  }

  std::string describe(const Mismatch& mismatch) const {
    const Pattern& pattern = *mismatch.pattern;
    const std::string node = cover_.name_of(mismatch.node);
    switch (mismatch.cause) {
      case Mismatch::terminal:
        return fmt::format("{} is not {}", node, generator::terminals_text(pattern.terminals, grammar_));
      case Mismatch::nonterminal:
        return fmt::format("{} cannot be a '{}'", node, grammar_.nonterminals[pattern.nonterminal].name);
      case Mismatch::guard: return describe(*mismatch.failed_guard, mismatch.node);
      case Mismatch::condition: break;
    }
    const std::int64_t value = cover_.subject.nodes[mismatch.node].value;
    const std::string name = pattern.operand ? rule_.operands[*pattern.operand].name : "its value";
    const auto failed = std::ranges::find_if(pattern.conditions, [&](const mdesc::Expression& condition) {
      return evaluate(condition, grammar_.functions, {&value, 1}) == 0;
    });
    return fmt::format("the guard '{}' fails on {}", generator::condition_text(*failed, {&name, 1}, grammar_),
                       node);
  }

  std::string describe(const mdesc::Guard& guard, std::uint32_t root) const {
    std::vector<std::string> names;
    std::vector<std::string> nodes;
    for (const mdesc::Path& path : guard.paths) {
      nodes.push_back(cover_.name_of(generator::follow(cover_.subject.nodes, root, path)));
      const auto bound = std::ranges::find(production_.operand_paths, path);
      if (bound != production_.operand_paths.end())
        names.push_back(rule_.operands[bound - production_.operand_paths.begin()].name);
    }
    if (!guard.condition)
      return fmt::format("'{}' stands for both {} and {}, which differ", names[0], nodes[0], nodes[1]);
    return fmt::format("the guard '{}' fails on {}",
                       generator::condition_text(*guard.condition, names, grammar_),
                       fmt::join(nodes, " and "));
  }

  std::string citation(const Production& other) const {
    return fmt::format("'{}' at {}", generator::production_text(other, grammar_), cover_.place_of(other));
  }

  Verdict after_match(std::uint32_t node) const {
    const std::uint64_t cost = cover_.labeller.cost_of(production_, node);
    const generator::Best& best = cover_.labeller.best({node, rule_.nonterminal});
    const Production& winner = grammar_.productions[best.production];
    if (&winner != &production_) {
      return {match_progress, fmt::format("it matches at cost {}, but {} {}", cost, citation(winner),
                                          best.cost == cost ? "costs the same and is preferred"
                                                            : fmt::format("costs {}", best.cost))};
    }

    const auto is_here = [&](const Tile& tile) {
      return tile.production == &production_ && tile.goal.node == node;
    };
    if (std::ranges::any_of(cover_.tiles, is_here)) return {match_progress + 2, "it is chosen"};
    const auto owner = std::ranges::find_if(
        cover_.tiles, [&](const Tile& tile) { return std::ranges::count(tile.nodes, node) > 0; });
    return {match_progress + 1, fmt::format("it is the cheapest '{}' here, at cost {}, but {}",
                                            grammar_.nonterminals[rule_.nonterminal].name, cost,
                                            owner == cover_.tiles.end()
                                                ? "the whole tree has no cover"
                                                : "the cheapest cover of the whole takes this node with " +
                                                      citation(*owner->production))};
  }

  const Cover& cover_;
  const mdesc::Grammar& grammar_;
  const Production& production_;
  const mdesc::Rule& rule_;
};

}  // namespace

std::vector<const Production*> productions_at(const std::string& place, const DescribedTarget& described) {
  const std::string_view digits = std::string_view(place).substr(place.rfind(':') + 1);
  std::uint32_t line = 0;
  if (std::from_chars(digits.begin(), digits.end(), line).ptr != digits.end() || line == 0)
    throw UsageError(fmt::format("--why-not takes a rule's line, as LINE or FILE:LINE, not '{}'", place));

  std::vector<const Production*> found;
  std::uint32_t nearest = 0;
  for (const Production& production : described.grammar().productions) {
    const std::uint32_t start =
        described.files().place_of(described.grammar().rule_of(production).location).line;
    if (start == line) found.push_back(&production);
    if (start < line) nearest = std::max(nearest, start);
  }
  if (!found.empty()) return found;
  throw UsageError(
      fmt::format("no rule starts on line {} of {}{}", line, described.file().name,
                  nearest == 0 ? "" : fmt::format("; the last one before it starts on line {}", nearest)));
}

std::string why_not(const std::vector<const Production*>& rule, const Cover& cover) {
  std::string text;
  for (std::uint32_t node = cover.subject.root(); node > 0; --node) {
    Verdict best;
    for (const Production* production : rule) {
      Verdict verdict = Inquiry(cover, *production).at(node);
      if (verdict.progress > best.progress) best = std::move(verdict);
    }
    if (best.progress > 0) text += fmt::format("  at {}: {}\n", cover.name_of(node), best.text);
  }
  return text;
}

}  // namespace tessera::cli
