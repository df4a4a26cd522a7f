#include <fmt/core.h>
#include <gmock/gmock.h>

#include "read_text.hpp"

namespace tessera::mdesc {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

struct Case {
  std::string text;  ///< A backquote stands before the place that the message must point at.
  std::string message;
};

const std::vector<Case> cases{
    // Syntax
    {"gpr: add(gpr, gpr `cost 1", "expected ')'"},
    {"gpr: add(gpr, `)", "expected a pattern"},
    {"gpr `add(gpr, gpr)", "expected ':' of a rule or '=' of a property"},
    {"stmt: ret cost `", "expected an expression"},
    {"stmt: ret cost 1 + `*", "expected an expression"},
    {"stmt: ret asm \"ret`", "expected '\"' to end the string"},
    {"stmt: ret asm \"{1 `\"", "expected '}'"},
    {"stmt: ret asm \"\\`q\"", "expected one of"},
    {"table T (a) = (1) for T { stmt: ret `", "expected a rule or '}'"},
    {"class `(i8) = r0", "expected a name"},
    {"`$", "expected a declaration or a rule"},
    // Declarations
    {"registers `r0", "there is already a register named 'r0'"},
    {"registers x5..`x2", "a range counts upward"},
    {"registers x0..x3 view `4 = w0 w1", "this view has 2 names for 4 registers"},
    {"class byte (i8) = `r9", "there is no register named 'r9'"},
    {"class `other (i32) = r0", "class 'gpr' already holds i32"},
    {"class byte (`u8) = r0", "there is no type named 'u8'"},
    {"operator `add(2)", "'add' is an operator of the IR"},
    {"operator wide(`4)", "an operator has from 0 to 3 operands"},
    {"table T (a, b) = (1, 2) `(3)", "this row has 1 cells for 2 columns"},
    {"`colour = 3", "there is no property named 'colour'"},
    {"pointer = `f32", "'pointer' takes an integer type"},
    {"stack_alignment = `12", "an alignment is a power of two"},
    {"spell_label = \"{`nome}:\"", "'spell_label' has no such placeholder"},
    // Patterns
    {"`reg32: const k", "there is no nonterminal named 'reg32'"},
    {"gpr: `plus(gpr, gpr)", "there is no operator or nonterminal named 'plus'"},
    {"gpr: `add(gpr)", "'add' takes 2 operands, not 1"},
    {"gpr: add(gpr, `fpr)", "class 'fpr' holds f64, but i32 or i64 is needed here"},
    {"gpr: add.i32(gpr, `load.i64(addr))", "i32 is needed here"},
    {"fpr: `shl.f64(fpr, fpr)", "'shl' does not exist for this type"},
    {"stmt: `add(gpr, gpr)", "no value is needed here"},
    {"gpr: `get", "'get' never reaches a description"},
    {"gpr: add(a:gpr, `a:gpr)", "'a' already names an operand"},
    {"for `Missing { stmt: ret }", "there is no table named 'Missing'"},
    // Rewrite rules
    {"rewrite add(x, 0) `x", "expected \"=>\""},
    {"rewrite `plus(x, 0) => x", "there is no operator named 'plus'"},
    {"rewrite `load(x) => x", "'load' is not a pure operator"},
    {"rewrite add(x, 0) => `y", "the pattern has nothing named 'y'"},
    {"rewrite add(x, y) if `y => x", "'y' is not an operand"},
    {"rewrite `zext(x) => x", "no choice of types fits both sides"},
    {"rewrite `neg(x) => zext(trunc(x))", "the pattern does not settle a type"},
    {"rewrite `add(x, 0) => x", "need a description of their own"},
    // Peephole rules
    {"gpr: neg(gpr) role flips peephole `flip(a:gpr) then flips(b:gpr) => nothing", "did you mean 'flips'?"},
    {"gpr: neg(gpr) role flips peephole flips(a:gpr) then `flips(b:fpr) => nothing", "has these operands"},
    {"gpr: neg(gpr) role flips peephole flips(a:gpr) `near flips(b:gpr) => nothing",
     "expected 'then', 'over'"},
    {"gpr: neg(gpr) role flips peephole flips(a:gpr) then flips(`a:gpr) => nothing", "'a' already names"},
    // Clauses
    {"stmt: ret cost `-1", "a cost is from 0 to 10000"},
    {"gpr: neg(a:gpr) if a `> 0", "a guard can test only the values of 'const' leaves"},
    {"d:gpr: neg(a:gpr) tie d `b", "this rule has no operand named 'b'"},
    {"d:gpr: neg(a:gpr) tie `a d", "the rule's result belongs here"},
    {"d:gpr: ftoi(a:fpr) tie d `a", "only to an input of its own class"},
    {"d:gpr: neg(a:gpr) fix a `f0", "'f0' is not in class 'gpr'"},
    {"d:gpr: sub(a:gpr, b:gpr) fix a r0 fix b `r0", "'r0' already holds 'a'"},
    {"d:gpr: neg(a:gpr) tie d a fix `a r0", "tied operands cannot be fixed"},
    // Actions
    {"d:gpr: neg(a:gpr) asm \"neg {`b}\"", "'b' is not an operand"},
    {"stmt: ret => `3", "expected an instruction, but this is an integer"},
    {"stmt: ret asm \"ret\" enc `0xC3", "expected a part of an encoding, but this is an integer"},
    {"stmt: ret asm \"ret\" enc `byte(1, 2)", "'byte' takes 1 argument, not 2"},
    {"stmt: ret asm \"ret\" enc byte(1)  stmt: trap `asm \"trap\"", "this instruction has no 'enc'"},
    {"stmt: jump `asm \"jump {offset(target)}\"", "can be used only after 'enc'"},
    {"`addr: gpr", "this rule must give the value of 'addr'"},
    {"def f(n) = `f(n)  stmt: ret cost f(1)", "'f' is defined in terms of itself"},
    {"record R(a)  addr: gpr => R(`b = 1).a", "'R' has no field 'b'"},
};

TEST(Mistakes, EachIsLocatedAndNamed) {
  for (Case mistake : cases) {
    SCOPED_TRACE(mistake.text);
    const std::size_t place = mistake.text.find('`');
    const std::string messages = read_text(small_machine + mistake.text.erase(place, 1)).messages;
    EXPECT_THAT(messages, StartsWith("m.mdesc:2:" + std::to_string(place + 1) + ": error: "));
    EXPECT_THAT(messages, HasSubstr(mistake.message));
  }
}

TEST(Mistakes, SeveralAreReportedInOneRunAndEachOnce) {
  const std::string messages =
      read_text(small_machine + "table T (c) = (1) (2)  for T { stmt: rot cost c }\nstmt: trip").messages;
  EXPECT_EQ(std::ranges::count(messages, '^'), 2);
  EXPECT_THAT(messages, HasSubstr("'rot'"));
  EXPECT_THAT(messages, HasSubstr("'trip'"));
}

TEST(Mistakes, ADescriptionNeedsRules) {
  EXPECT_THAT(read_text("").messages, StartsWith("m.mdesc:1:1: error: this description has no rules"));
}

TEST(Mistakes, DefinitionsThatKeepDoublingAreRefused) {
  std::string text = "stmt: ret cost f30(1)  def f0(x) = x\n";
  for (int level = 1; level <= 30; ++level)
    text += fmt::format("def f{0}(x) = f{1}(x) + f{1}(x)\n", level, level - 1);
  EXPECT_THAT(read_text(small_machine + text).messages, HasSubstr("expands to more than 20000 operations"));
}

TEST(Mistakes, DeepNestingIsRefused) {
  const std::string brackets(1'000'000, '(');
  EXPECT_THAT(read_text("def x = " + brackets).messages, HasSubstr("nests more than 200 deep"));
  std::string pattern = "a: ";
  for (int level = 0; level < 100'000; ++level) pattern += "f(";
  EXPECT_THAT(read_text(pattern).messages, HasSubstr("nests more than 200 deep"));
}

}  // namespace
}  // namespace tessera::mdesc
