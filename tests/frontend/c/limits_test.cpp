// Long input compiles, and deep input is refused before the stack runs out.
#include "fixture.hpp"

namespace tessera::c {
namespace {

using testing::HasSubstr;
using LimitsTest = FrontEndTest;

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int done = 0; done < count; ++done) all += text;
  return all;
}

/// `count` lines, in which `$` is the line's number and `^` that of the line before.
std::string numbered(const std::string& pattern, int count) {
  std::string all;
  for (int number = 1; number <= count; ++number) {
    for (const char byte : pattern) {
      all += byte == '$'   ? std::to_string(number)
             : byte == '^' ? std::to_string(number - 1)
                           : std::string(1, byte);
    }
    all += '\n';
  }
  return all;
}

std::string in_function(const std::string& body) {
  return "struct S { struct S* next; }; void f(int x, long y, char* p, struct S* s) {" + body + "}";
}

TEST_F(LimitsTest, ChainsOfOperatorsMayBeLong) {
  for (const char* term : {" + x", " < y", " + p - p", " && y", " != 0", ", x++"}) {
    EXPECT_EQ(messages_about(in_function("if (x" + repeated(term, 100'000) + ") x = 0;")), "") << term;
  }
}

TEST_F(LimitsTest, ChainsMayAlternateBetweenPairsAndPlainNumbers) {
  for (const char* type : {"__int128", "_Complex double"})
    EXPECT_EQ(messages_about(in_function(type + (" w = x; x = w" + repeated(" == w == 1", 30'000)) + ";")),
              "");
}

TEST_F(LimitsTest, ChainsOfStatementsMayBeLong) {
  EXPECT_EQ(messages_about(in_function("if (x) y++;" + numbered("else if (x == $) y--;", 10'000))), "");
  EXPECT_EQ(messages_about(in_function("switch (x)" + numbered("case $: label$:", 10'000) + "y++;")), "");
}

TEST_F(LimitsTest, NestingUpToTheLimitCompiles) {
  const std::string opening = repeated("x || x && x | x ^ x & x == x < x << x + x * (", 990);
  EXPECT_EQ(messages_about(in_function("x = " + opening + "x" + repeated(")", 990) + ";")), "");
}

TEST_F(LimitsTest, DeeperCodeIsRefused) {
  for (const char* opening :
       {"(", "- ", "(int)", "x = ", "x ? 1 : ", "{", "while (x) ", "struct {", "typeof("}) {
    EXPECT_THAT(messages_about(in_function(repeated(opening, 100'000))),
                HasSubstr("nested more than 1000 deep"))
        << opening;
  }
  const std::string chains = repeated("(", 500) + "s" + repeated(repeated("->next", 400) + ")", 500);
  EXPECT_THAT(messages_about(in_function(chains + ";")), HasSubstr("nested more than 1000 deep"));
}

TEST_F(LimitsTest, TypedefsCannotBuildHugeTypes) {
  EXPECT_THAT(messages_about("typedef int T0;" + numbered("typedef T^* T$;", 2000)),
              HasSubstr("nested more than 1000 deep"));
  EXPECT_THAT(messages_about("typedef int T0;" + numbered("typedef int T$(T^*, T^*);", 60)),
              HasSubstr("more than 65536 parameters"));
}

TEST_F(LimitsTest, InitializersCannotExhaustMemory) {
  EXPECT_THAT(messages_about("char a[] = {[1L << 40] = 1};"), HasSubstr("may not reach beyond"));
  EXPECT_THAT(messages_about("char a[][9999] = {[0 ... 9998][0 ... 9998] = 1};"),
              HasSubstr("may not repeat"));
}

}  // namespace
}  // namespace tessera::c
