// A standalone matcher runs the same generated code on its copy of a tree as a machine does on its forest, so
// this tests both.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <map>
#include <random>

#include "array_traits.hpp"
#include "random_grammar.hpp"
#include "random_matchers.hpp"

namespace tessera::testing {
namespace {

using ir::TreeNode;

constexpr std::int64_t impossible = 1'000'000;
constexpr std::array<std::int64_t, 22> leaf_values{
    0,         0,        1,    2,    3,     -2,   -3,   766,  767,        -257,
    1000,      1001,     2047, 2048, -2049, 4096, 4097, 6000, UINT32_MAX, std::int64_t{1} << 32,
    INT64_MIN, INT64_MAX};

/// Grows a tree mostly from the grammar's own patterns, so that the large ones match often.
class TreeMaker {
 public:
  TreeMaker(const RandomGrammar& grammar, unsigned seed) : grammar_(grammar), random_(seed) {}

  Nodes make() {
    any_tree(3);
    return nodes_;
  }

 private:
  std::uint32_t any_tree(int depth) {
    if (depth <= 0 || nodes_.size() > 12) return grow({.op = static_cast<int>(random_() % 2)}, 0);
    return grow(grammar_.rules[random_() % grammar_.rules.size()].pattern, depth);
  }

  std::uint32_t grow(const RandomPattern& pattern, int depth) {
    if (pattern.op < 0) return any_tree(depth - 1);
    TreeNode node{.terminal = static_cast<ir::Terminal>(pattern.op)};
    if (pattern.kids.empty()) node.value = leaf_values[random_() % leaf_values.size()];
    for (std::size_t position = 0; position < pattern.kids.size(); ++position) {
      const bool is_twin = position > 0 && random_() % 4 == 0;
      node.kids[position] = is_twin ? add(nodes_[node.kids[0]]) : grow(pattern.kids[position], depth);
    }
    return add(node);
  }

  std::uint32_t add(TreeNode node) {
    nodes_.push_back(node);
    return nodes_.size() - 1;
  }

  const RandomGrammar& grammar_;
  std::mt19937 random_;
  Nodes nodes_{1};
};

struct Goal {
  std::uint32_t node;
  unsigned nonterminal;

  bool operator<(const Goal& other) const {
    return std::tie(node, nonterminal) < std::tie(other.node, other.nonterminal);
  }
};

/// The rule for each goal.
using Cover = std::map<Goal, unsigned>;

template <class Matcher>
Cover cover_by(const Nodes& nodes, Goal goal) {
  Matcher matcher({&nodes});
  matcher.label(goal.node);
  Cover cover;
  for (const auto& step : matcher.cover(static_cast<typename Matcher::Nonterminal>(goal.nonterminal)))
    cover[{step.node, static_cast<unsigned>(step.nonterminal)}] = step.rule;
  return cover;
}

struct RandomMatcher {
  Cover (*cover)(const Nodes&, Goal);
  bool has_tables;
};

#define MATCHER(space)                                                  \
  RandomMatcher{cover_by<space::Matcher<ArrayTraits<space::Operator>>>, \
                std::is_same_v<space::detail::Grammar::Label, std::uint32_t>},
/// For each grammar, that which was asked to have tables, and then dp.
constexpr std::array<RandomMatcher, std::size_t{2} * random_grammar_count> random_matchers{
    RANDOM_MATCHERS(MATCHER)};
#undef MATCHER

class Judge {
 public:
  Judge(const RandomGrammar& grammar, const Nodes& nodes) : grammar_(grammar), nodes_(nodes) {}

  /// Tries every derivation that does not go round a circle of chain rules, and remembers nothing.
  std::int64_t least_cost(Goal goal, unsigned open = 0) const {
    if ((open >> goal.nonterminal & 1) != 0) return impossible;
    std::int64_t least = impossible;
    for (const RandomRule& rule : grammar_.rules) {
      const unsigned still_open = rule.pattern.op < 0 ? open | 1U << goal.nonterminal : 0;
      least = std::min(least, cost_by(rule, goal, [&](Goal inner) { return least_cost(inner, still_open); }));
    }
    return least;
  }

  std::int64_t chosen_cost(const Cover& cover, Goal goal) const {
    if (!cover.contains(goal)) return impossible;
    const std::int64_t cost =
        cost_by(grammar_.rules[cover.at(goal)], goal, [&](Goal inner) { return chosen_cost(cover, inner); });
    return cost == impossible ? -impossible : cost;
  }

 private:
  template <class CostOf>
  std::int64_t cost_by(const RandomRule& rule, Goal goal, const CostOf& cost_of) const {
    std::vector<Goal> goals;
    std::vector<std::int64_t> leaves;
    if (rule.nonterminal != goal.nonterminal || !fits(rule.pattern, goal.node, goals, leaves))
      return impossible;
    if (rule.extra == RandomRule::ascending && leaves[0] >= leaves[1]) return impossible;
    if (rule.extra == RandomRule::repeated && text_of(goals[0].node) != text_of(goals[1].node))
      return impossible;
    if (rule.extra == RandomRule::repeated) goals[1] = goals[0];
    std::int64_t cost = rule.cost;
    for (const Goal& inner : goals) cost += cost_of(inner);
    return std::min(cost, impossible);
  }

  bool fits(const RandomPattern& pattern, std::uint32_t at, std::vector<Goal>& goals,
            std::vector<std::int64_t>& leaves) const {
    const TreeNode& node = nodes_[at];
    if (pattern.op < 0) {
      goals.push_back({at, pattern.nonterminal});
      return true;
    }
    if (node.terminal != pattern.op || (pattern.test != nullptr && !pattern.test->holds(node.value)))
      return false;
    if (pattern.kids.empty()) leaves.push_back(node.value);
    for (std::size_t position = 0; position < pattern.kids.size(); ++position) {
      if (!fits(pattern.kids[position], node.kids[position], goals, leaves)) return false;
    }
    return true;
  }

  std::string text_of(std::uint32_t at) const {
    if (at == 0) return "";
    std::string text = "(" + std::to_string(nodes_[at].terminal) + " " + std::to_string(nodes_[at].value);
    for (const std::uint32_t kid : nodes_[at].kids) text += text_of(kid);
    return text + ")";
  }

  const RandomGrammar& grammar_;
  const Nodes& nodes_;
};

TEST(LeastCost, MostRandomGrammarsCloseAndSomeDoNot) {
  const auto open =
      random_grammar_count - std::ranges::count(random_matchers, true, &RandomMatcher::has_tables);
  EXPECT_GT(open, 0);
  EXPECT_LT(open, random_grammar_count / 4);
}

TEST(LeastCost, BothMatchersAgreeWithExhaustiveSearch) {
  unsigned covered = 0;
  const auto property = [&] {
    const unsigned grammar_seed = *rc::gen::resize(100, rc::gen::inRange(0U, random_grammar_count));
    const unsigned tree_seed = *rc::gen::resize(100, rc::gen::arbitrary<unsigned>());
    const RandomGrammar grammar = make_random_grammar(grammar_seed);
    const Nodes nodes = TreeMaker(grammar, tree_seed).make();
    const Judge judge(grammar, nodes);
    const Goal goal{static_cast<std::uint32_t>(nodes.size() - 1), tree_seed % grammar.nonterminal_count};

    const std::int64_t least = judge.least_cost(goal);
    covered += least < impossible ? 1 : 0;
    const Cover by_tables = random_matchers[std::size_t{2} * grammar_seed].cover(nodes, goal);
    const Cover by_dp = random_matchers[std::size_t{2} * grammar_seed + 1].cover(nodes, goal);
    RC_ASSERT(judge.chosen_cost(by_tables, goal) == least);
    RC_ASSERT(judge.chosen_cost(by_dp, goal) == least);
  };

  rc::detail::TestParams parameters;
  parameters.seed = 20'270'104;
  parameters.maxSuccess = 10'000;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  std::ostringstream message;
  printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
  EXPECT_GT(covered, 5'000U);
}

}  // namespace
}  // namespace tessera::testing
