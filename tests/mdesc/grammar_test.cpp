#include <gmock/gmock.h>

#include "read_text.hpp"

namespace tessera::mdesc {
namespace {

using ir::Op;
using ir::terminal;
using ir::Type;
using ::testing::ElementsAre;

/// The grammar, less the rule that each of the two classes brings.
Grammar with_rules(const std::string& rules) {
  Reading reading = read_text(small_machine + rules);
  EXPECT_EQ(reading.messages, "");
  std::erase_if(reading.grammar.productions,
                [](const Production& production) { return production.rule < 2; });
  return reading.grammar;
}

unsigned cost_of(const std::string& expression) {
  return with_rules("def twice(n) = 2 * n  list primes = 2, 3, 5  stmt: ret cost " + expression)
      .rules.at(2)
      .cost;
}

TEST(Grammar, AnOperatorWithoutATypeStandsForEachThatFits) {
  const Grammar grammar = with_rules("gpr: neg(gpr)  stmt: store.i32(addr, load(addr))");
  EXPECT_THAT(grammar.productions[0].pattern.terminals,
              ElementsAre(terminal(Op::neg, Type::i32), terminal(Op::neg, Type::i64)));
  EXPECT_THAT(grammar.productions[1].pattern.kids[1].terminals, ElementsAre(terminal(Op::load, Type::i32)));
}

TEST(Grammar, DerivesCommutedFormsOnce) {
  EXPECT_EQ(with_rules("gpr: add(gpr, gpr)").productions.size(), 1U);
  EXPECT_EQ(with_rules("gpr: sub(gpr, const k)").productions.size(), 1U);
  EXPECT_EQ(with_rules("gpr: add(gpr, mul(gpr, const k))").productions.size(), 4U);
}

TEST(Grammar, SwapsAComparisonWithItsOperands) {
  const Production swapped = with_rules("d:gpr: lt.i64(a:gpr, const k)").productions.at(1);
  EXPECT_THAT(swapped.pattern.terminals, ElementsAre(terminal(Op::gt, Type::i64)));
  EXPECT_EQ(swapped.operand_paths[1], Path{1});
  EXPECT_EQ(swapped.operand_paths[2], Path{0});
}

TEST(Grammar, UnrollsLoopsOverEveryCombinationOfRows) {
  const Grammar grammar = with_rules(R"(
    table Width (type, extra) = (i32, 0) (i64, 10)
    table Alu (op, price) = (sub, 1) (div, 5)
    for Width, Alu { gpr: op.type(gpr, gpr) cost price + extra })");
  ASSERT_EQ(grammar.productions.size(), 4U);
  EXPECT_THAT(grammar.productions[3].pattern.terminals, ElementsAre(terminal(Op::div, Type::i64)));
  EXPECT_EQ(grammar.rule_of(grammar.productions[3]).cost, 15U);
}

TEST(Grammar, MovesEachPartOfAGuardToTheLeafThatItTests) {
  const Production production =
      with_rules("gpr: sub(const a, const b) if a > 0 && a < b && b != 7").productions.at(0);
  EXPECT_EQ(production.pattern.kids[0].conditions.size(), 1U);
  EXPECT_EQ(production.pattern.kids[1].conditions.size(), 1U);
  ASSERT_EQ(production.guards.size(), 1U);
  EXPECT_THAT(production.guards[0].paths, ElementsAre(Path{0}, Path{1}));
}

TEST(Grammar, DropsARuleWhoseGuardIsAlwaysFalse) {
  EXPECT_THAT(with_rules("stmt: ret if 1 > 2").productions, ::testing::IsEmpty());
}

TEST(Grammar, RecordsConstraints) {
  const Rule rule =
      with_rules("d:gpr: shl(a:gpr, b:gpr) tie d a  fix b r1  clobber r2 r3  early d").rules.at(2);
  EXPECT_EQ(rule.tied_operand, 1U);
  EXPECT_EQ(rule.operands[2].fixed_register, 1U);
  EXPECT_EQ(rule.clobbers, 0b1100U);
  EXPECT_TRUE(rule.has_early_result);
}

TEST(Grammar, ComputesExpressions) {
  EXPECT_EQ(cost_of("1 + 2 * 3 - 4"), 3U);
  EXPECT_EQ(cost_of("20 - 5 - 3"), 12U);
  EXPECT_EQ(cost_of("6 & 3 == 2"), 1U);
  EXPECT_EQ(cost_of("1 << 4 | 0b11 ^ 0x1"), 18U);
  EXPECT_EQ(cost_of("0 ? 1 : !0 ? twice(primes[2]) : 3"), 10U);
  EXPECT_EQ(cost_of("7 / 0 + 7 % -4 + log2(64) + low_bits(~0, 3)"), 16U);
}

TEST(Grammar, ReadsFilesAsPeopleSaveThem) {
  const Reading reading =
      read_text("\xEF\xBB\xBF# caf\xC3\xA9\r\noperator\tleaf(0)\r\nreg: leaf cost 4 # no newline");
  EXPECT_EQ(reading.messages, "");
  EXPECT_EQ(reading.grammar.rules.at(0).cost, 4U);
}

}  // namespace
}  // namespace tessera::mdesc
