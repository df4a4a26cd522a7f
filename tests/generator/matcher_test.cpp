#include <gmock/gmock.h>

#include "generator/generate.hpp"
#include "pitfalls.hpp"

namespace tessera {
namespace {

using namespace targets::pitfalls;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr unsigned reg = 0;

class EitherMatcher : public ::testing::TestWithParam<MatcherKind> {
 protected:
  std::uint32_t add(ir::Terminal terminal, std::uint32_t a = 0, std::uint32_t b = 0, std::int64_t value = 0) {
    nodes_.push_back({.terminal = terminal, .kids = {a, b}, .value = value});
    return nodes_.size() - 1;
  }
  std::uint32_t leaf(std::int64_t value) { return add(op::leaf, 0, 0, value); }

  unsigned rule_at(std::uint32_t node) const {
    const Matcher matcher = make_matcher();
    Labelling labelling(matcher, GetParam());
    labelling.label(nodes_);
    return labelling.production(node, reg);
  }

 private:
  std::vector<TreeNode> nodes_{1};
};

TEST_P(EitherMatcher, PrefersAChainToADearerLeafRule) {
  EXPECT_EQ(rule_at(leaf(0)), 2U);
}

TEST_P(EitherMatcher, KeepsTheCostsOfAHugeTreeApart) {
  // The whole costs 5,000,000,000, more than 32 bits hold.
  std::uint32_t tree = leaf(0);
  for (int level = 0; level < 1'000'000; ++level) tree = add(op::wrap, tree);
  EXPECT_EQ(rule_at(tree), 4U);
}

TEST_P(EitherMatcher, ComparesSubtreesByContents) {
  EXPECT_EQ(rule_at(add(op::pair, add(op::wrap, leaf(7)), add(op::wrap, leaf(7)))), 6U);
  EXPECT_EQ(rule_at(add(op::pair, add(op::wrap, leaf(7)), add(op::wrap, leaf(8)))), 5U);
}

TEST_P(EitherMatcher, TestsALeafAtTheEdgeOfItsGuard) {
  EXPECT_EQ(rule_at(add(op::pair, leaf(0), leaf(INT32_MAX))), 7U);
  EXPECT_EQ(rule_at(add(op::pair, leaf(0), leaf(INT32_MIN))), 7U);
  EXPECT_EQ(rule_at(add(op::pair, leaf(0), leaf(std::int64_t{INT32_MAX} + 1))), 5U);
  EXPECT_EQ(rule_at(add(op::pair, leaf(0), leaf(std::int64_t{INT32_MIN} - 1))), 5U);
}

INSTANTIATE_TEST_SUITE_P(TablesAndDp, EitherMatcher, ::testing::Values(MatcherKind::tables, MatcherKind::dp));

TEST(Generate, FallsBackOnDpWhenTheStatesDoNotClose) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  const SourceFile& file = files.add("drift.mdesc", R"(
    operator leaf(0), wrap(1)
    a: leaf   b: leaf
    a: wrap(a) cost 1
    b: wrap(b) cost 2)");
  const std::string header = generate(file, generator::MatcherKind::tables, diagnostics);
  EXPECT_THAT(diagnostics.text(), HasSubstr("warning: the matcher's states do not close"));
  EXPECT_THAT(header, HasSubstr("label_by_dp"));
  EXPECT_THAT(header, Not(HasSubstr("label_by_tables")));
}

}  // namespace
}  // namespace tessera
