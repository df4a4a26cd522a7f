#include <fmt/core.h>
#include <gmock/gmock.h>

#include <memory>

#include "array_traits.hpp"
#include "generator/generate.hpp"
#include "pitfall_matchers.hpp"

namespace tessera::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

enum : ir::Terminal { leaf_op, pair, wrap };

struct Calculator {
  using Node = std::uint32_t;
  using reg = std::unique_ptr<std::int64_t>;  // Values are moved, never copied.
  using imm = std::int64_t;
  using effect = void;

  static reg dear_leaf(Node) { return nullptr; }
  static imm number(Node, std::int64_t k) { return k; }
  static reg load(Node, imm value) { return std::make_unique<imm>(value); }
  static reg once(Node node, reg a) { return load(node, -*a); }
  static reg subtract(Node node, reg a, reg b) { return load(node, *a - *b); }
  static reg square(Node node, reg a) { return load(node, *a * *a); }
  static reg add_number(Node node, reg a, std::int64_t k) { return load(node, *a + k); }
  void note(Node node, imm value) { recorded.push_back(fmt::format("{} at {}", value, node)); }

  std::vector<std::string> recorded;
};

template <class Matcher>
class EitherMatcher : public ::testing::Test {
 protected:
  using Nonterminal = typename Matcher::Nonterminal;

  std::uint32_t add(ir::Terminal terminal, std::uint32_t a = 0, std::uint32_t b = 0, std::int64_t value = 0) {
    nodes_.push_back({.terminal = terminal, .kids = {a, b}, .value = value});
    return nodes_.size() - 1;
  }
  std::uint32_t leaf(std::int64_t value) { return add(leaf_op, 0, 0, value); }

  std::uint32_t tower(int height, std::int64_t value) {
    std::uint32_t tree = leaf(value);
    for (int level = 0; level < height; ++level) tree = add(wrap, tree);
    return tree;
  }

  const Matcher& labelled(std::uint32_t node) {
    matcher_.label(node);
    return matcher_;
  }
  unsigned rule_at(std::uint32_t node) { return labelled(node).cover(Nonterminal::reg).back().rule; }

  template <Nonterminal goal>
  auto reduce(std::uint32_t node) {
    return labelled(node).template reduce<goal>(calculator_);
  }
  std::int64_t value_of(std::uint32_t node) { return *reduce<Nonterminal::reg>(node).value(); }
  const std::vector<std::string>& recorded() const { return calculator_.recorded; }

 private:
  Nodes nodes_{1};
  Matcher matcher_{{&nodes_}};
  Calculator calculator_;
};

using Matchers = ::testing::Types<pitfalls_tables::Matcher<ArrayTraits<pitfalls_tables::Operator>>,
                                  pitfalls_dp::Matcher<ArrayTraits<pitfalls_dp::Operator>>>;
TYPED_TEST_SUITE(EitherMatcher, Matchers);

TYPED_TEST(EitherMatcher, PrefersAChainToADearerLeafRule) {
  EXPECT_EQ(this->rule_at(this->leaf(0)), 2U);
}

TYPED_TEST(EitherMatcher, KeepsTheCostsOfAHugeTreeApart) {
  // The whole costs 5,000,000,000, more than 32 bits hold.
  EXPECT_EQ(this->rule_at(this->tower(1'000'000, 0)), 4U);
}

TYPED_TEST(EitherMatcher, ComparesAndReducesDeepTreesWithoutRecursion) {
  EXPECT_EQ(this->value_of(this->add(pair, this->tower(100'001, 7), this->tower(100'001, 7))), 49);
  EXPECT_EQ(this->value_of(this->add(pair, this->tower(100'001, 7), this->tower(100'001, 9))), 2);
}

TYPED_TEST(EitherMatcher, TestsALeafAtTheEdgeOfItsGuard) {
  const auto rule_for = [&](std::int64_t k) {
    return this->rule_at(this->add(pair, this->leaf(0), this->leaf(k)));
  };
  EXPECT_EQ(rule_for(INT32_MAX), 7U);
  EXPECT_EQ(rule_for(INT32_MIN), 7U);
  EXPECT_EQ(rule_for(std::int64_t{INT32_MAX} + 1), 5U);
  EXPECT_EQ(rule_for(std::int64_t{INT32_MIN} - 1), 5U);
}

TYPED_TEST(EitherMatcher, GivesAnActionItsOperandsInOrder) {
  const std::uint32_t sum = this->add(pair, this->leaf(30), this->leaf(4));
  EXPECT_EQ(this->value_of(this->add(pair, sum, this->tower(2, 10))), 24);
}

TYPED_TEST(EitherMatcher, RunsActionsFromLeftToRight) {
  const std::uint32_t first = this->tower(1, 5);
  const std::uint32_t second = this->tower(1, 6);
  EXPECT_TRUE(this->template reduce<TypeParam::Nonterminal::effect>(this->add(pair, first, second)));
  EXPECT_THAT(this->recorded(), ElementsAre("5 at 2", "6 at 4"));
}

TYPED_TEST(EitherMatcher, RunsNoActionWithoutACover) {
  const std::uint32_t undeclared = this->add(1000);
  EXPECT_FALSE(
      this->template reduce<TypeParam::Nonterminal::effect>(this->add(pair, this->tower(1, 5), undeclared)));
  EXPECT_FALSE(this->template reduce<TypeParam::Nonterminal::imm>(this->tower(1, 5)).has_value());
  EXPECT_THAT(this->recorded(), ElementsAre());
}

struct Generated {
  std::string text;
  std::string messages;
};

Generated generate_from(const std::string& description) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    return {generate(files.add("m.mdesc", description), generator::MatcherKind::tables, diagnostics),
            diagnostics.text()};
  } catch (const ReportedError&) {
    return {"", diagnostics.text()};
  }
}

TEST(Generate, FallsBackOnDpWhenTheStatesDoNotClose) {
  const auto [header, messages] = generate_from(R"(
    operator leaf(0), wrap(1)
    a: leaf   b: leaf
    a: wrap(a) cost 1
    b: wrap(b) cost 2)");
  EXPECT_THAT(messages, HasSubstr("warning: the matcher's states do not close"));
  EXPECT_THAT(header, HasSubstr("label_by_dp"));
  EXPECT_THAT(header, Not(HasSubstr("label_by_tables")));
}

TEST(Generate, FallsBackOnDpWhenCostsDifferByMoreThanAStateHolds) {
  std::string description =
      "operator leaf(0), pair(2)  cheap: leaf  cheap: pair(cheap, cheap)  n0: leaf cost 10000";
  for (int level = 0; level < 17; ++level)
    description += fmt::format("  n{0}: pair(n{1}, n{1})", level + 1, level);
  EXPECT_THAT(generate_from(description).messages, HasSubstr("do not close"));
}

TEST(Generate, AStandaloneActionIsAFreeName) {
  EXPECT_THAT(generate_from("operator leaf(0) a: leaf => f(1)").messages,
              HasSubstr("1:29: error: outside a 'machine', an action is only the name of a C++ function"));
  EXPECT_THAT(generate_from("operator leaf(0) a: leaf => a").messages,
              HasSubstr("1:29: error: 'a' is a nonterminal"));
}

}  // namespace
}  // namespace tessera::testing
