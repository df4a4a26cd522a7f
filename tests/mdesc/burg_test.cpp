#include <fmt/core.h>
#include <gmock/gmock.h>

#include "read_text.hpp"

namespace tessera::mdesc {
namespace {

using ::testing::HasSubstr;

TEST(BurgFormat, KeepsNumbersAndTheTextAround) {
  const auto [grammar, messages] = read_text(
      "%{\r\nint a; /* %} */\r\n%}\r\n%term ADD=309 UNUSED=7\r\n%term LEAF=0\r\n%start goal\r\n%%\r\n"
      "reg:\tADD(con, reg) = 12 (32767);\r\n%{\n #define B\n%}\ngoal: reg = 3;\r\ncon: LEAF = 1;\r\n"
      "%%\r\n\r\n  int c; %%");
  ASSERT_EQ(messages, "");
  EXPECT_EQ(grammar.burg_text->head, "int a; /* %} */\n #define B\n");
  EXPECT_EQ(grammar.burg_text->tail, "\n  int c; %%");
  ASSERT_EQ(grammar.operators.size(), 3U);
  EXPECT_EQ(grammar.operators[0].operand_count, 2U);
  EXPECT_EQ(grammar.operators[1].external_number, 7U);
  EXPECT_EQ(grammar.nonterminals[0].name, "goal");
  EXPECT_EQ(grammar.nonterminals[2].name, "con");
  ASSERT_EQ(grammar.productions.size(), 3U);
  EXPECT_EQ(grammar.rules[0].external_number, 12U);
  EXPECT_EQ(grammar.rules[0].cost, 32767U);
  EXPECT_EQ(grammar.rules[1].cost, 0U);
}

TEST(BurgFormat, EachMistakeIsNamedAtItsPlace) {
  // A backquote stands before the place.
  const std::vector<std::pair<std::string, std::string>> cases{
      {"%term A=1 B `%% a: A = 1;", "expected '=' and the terminal's number"},
      {"%term A=1 `A=2 %% a: A = 1;", "there is already a terminal named 'A'"},
      {"%term A=1 B=`1 %% a: A = 1;", "terminal 'A' already has the number 1"},
      {"%term A=`99999999999999999999999 %% a: A = 1;", "a terminal's number is from 0 to 1000000"},
      {"%term A=1 `%token %%", "expected '%term', '%start', '%{' or '%%'"},
      {"%{ `int a;", "expected a line that holds only '%}'"},
      {"`%term A=1 %%", "this grammar has no rules"},
      {"%term A=1 %start `b %% a: A = 1;", "no '%term' declares 'b', and no rule defines it"},
      {"%term A=1 %start a %start `b %% a: A = 1; b: a = 2;", "the start nonterminal is already 'a'"},
      {"%term A=1 %% a: A(`b) = 1;", "no '%term' declares 'b', and no rule defines it"},
      {"%term A=1 %% a: `B(a) = 1;", "there is no terminal named 'B'"},
      {"%term A=1 %% a: `a(A) = 1;", "'a' is a nonterminal, so it takes no operands"},
      {"%term A=1 %% `A: A = 1;", "'A' is a terminal, and a nonterminal belongs here"},
      {"%term A=1 %% a: A = 1; a: `A(a) = 2;", "'A' has 0 operands where it is first used, and 1 here"},
      {"%term A=1 %% a: A(a, a`, a) = 1;", "expected ')': an operator has at most two operands"},
      {"%term A=1 %% a: A `;", "expected '=' and the rule's number"},
      {"%term A=1 %% a: A = `0;", "a rule's number is from 1 to 1000000"},
      {"%term A=1 %% a: A = 1; b: A = `1;", "an earlier rule already has the number 1"},
      {"%term A=1 %% a: A = 1 (`32768);", "a cost is from 0 to 32767"},
      {"%term A=1 %% a: A = 1 (1) `b: A = 2;", "expected ';'"},
      {"%term A=1 %% a: A = 1; `/* */", "expected a rule or '%%'"},
  };
  for (auto [text, message] : cases) {
    const std::size_t column = text.find('`');
    text.erase(column, 1);
    EXPECT_THAT(read_text(text).messages, HasSubstr(fmt::format(":1:{}: error: {}", column + 1, message)));
  }
}

}  // namespace
}  // namespace tessera::mdesc
