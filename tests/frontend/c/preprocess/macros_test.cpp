#include "fixture.hpp"

namespace tessera::c {
namespace {

using testing::HasSubstr;
using Macros = PreprocessorTest;

TEST_F(Macros, NeverExpandInsideThemselves) {
  EXPECT_EQ(tokens("#define a b a\n#define b a b\na b"), "a b a b a b");
  EXPECT_EQ(tokens("#define z z[0]\n#define f(x) x\nf(f(z))"), "z [ 0 ]");
  EXPECT_EQ(tokens("#define f(x) x f\nf(1)(2)"), "1 f ( 2 )");
  EXPECT_EQ(tokens("#define f(x) x\n#define open f(open\nopen)"), "open");
}

TEST_F(Macros, RescanningReachesIntoTheRestOfTheFile) {
  EXPECT_EQ(tokens("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)"), "2 * 9 * g");
  EXPECT_EQ(tokens("#define pair(a, b) b a\n#define start pair(1,\nstart\n2) pair + pair\n(3,4)"),
            "2 1 pair + 4 3");
  EXPECT_EQ(tokens("#define none()\n#define one() 1\n#define id(x) x\none none() () id(one none() ())"),
            "one ( ) 1");
}

TEST_F(Macros, ArgumentsExpandOnceUnlessPastedOrStringified) {
  EXPECT_EQ(tokens("#define N 5\n#define f(x) x #x x##1 x\nf(N) f(__COUNTER__) __COUNTER__"),
            "5 \"N\" N1 5 0 \"__COUNTER__\" __COUNTER__1 0 1");
}

TEST_F(Macros, StringifyingKeepsSingleSpacesAndEscapesLiterals) {
  const std::string define = "#define s(...) #__VA_ARGS__\n#define x(...) s(__VA_ARGS__)\n#define e\n";
  EXPECT_EQ(tokens(define + "s(  a  +\n b,c/**/d ) s()"), R"("a + b,c d" "")");
  EXPECT_EQ(tokens(define + R"(s("a\n" '"' \n @))"), R"("\"a\\n\" '\"' \n @")");
  EXPECT_EQ(tokens(define + "x(a e+e b(e))"), R"*("a + b()")*");
}

TEST_F(Macros, PastingTreatsEmptyArgumentsAsNothing) {
  EXPECT_EQ(tokens("#define t(a,b,c) [a##b##c]\nt(1,2,3) t(,4,) t(,,) t(x y,,z w) t(<,<,=)"),
            "[ 123 ] [ 4 ] [ ] [ x yz w ] [ <<= ]");
  EXPECT_EQ(tokens("#define hashes # ## #\n#define s(x) #x\n#define x(a) s(a)\nx(p hashes q)"), "\"p ## q\"");
  EXPECT_EQ(tokens("#define wide(x) L ## #x\n#define ab 1\n#define glue a ## b\nwide(s) glue"), "L\"s\" 1");
}

TEST_F(Macros, GnuVariadics) {
  EXPECT_EQ(tokens("#define f(a, rest...) g(a, ## rest)\nf(1) f(1,) f(1,2,3)"),
            "g ( 1 ) g ( 1 , ) g ( 1 , 2 , 3 )");
  EXPECT_EQ(tokens("#define f(...) g(0, ## __VA_ARGS__)\nf() f(f())"), "g ( 0 ) g ( 0 , f ( ) )");
}

TEST_F(Macros, OptionalParts) {
  EXPECT_EQ(tokens("#define e\n#define f(a, ...) a __VA_OPT__(, (__VA_ARGS__))\nf(1) f(2, e) f(3, 4)"),
            "1 2 3 , ( 4 )");
  EXPECT_EQ(tokens("#define f(a, ...) a ## __VA_OPT__(b c) ## d #__VA_OPT__(a)\nf(x) f(x, 1)"),
            "xd \"\" xb cd \"x\"");
}

TEST_F(Macros, DirectivesMayStandAmongArgumentsButNeverComeFromMacros) {
  EXPECT_EQ(tokens("#define f(x) [x]\nf(\n#if 0\n1\n#else\n2\n#endif\n)"), "[ 2 ]");
  EXPECT_EQ(tokens("#define e\ne # define x 1\nx"), "# define x 1 x");
}

TEST_F(Macros, BuiltInsFollowTheUse) {
  EXPECT_EQ(
      tokens("#define here __FILE__ __LINE__\n\nhere\n#line 50 \"d/b.c\"\nhere __FILE_NAME__ __BASE_FILE__"),
      R"("a.c" 3 "d/b.c" 50 "b.c" "a.c")");
  options.has_builtin = [](std::string_view name) { return name == "known"; };
  EXPECT_EQ(tokens("__has_builtin(known) __has_builtin(other) __has_attribute(known)"), "1 0 0");
}

TEST_F(Macros, PredefinedOnesFollowTheTarget) {
  const std::string probe = "__GNUC__ __SIZE_TYPE__ __LONG_MAX__ __INT64_TYPE__ __BYTE_ORDER__ __LP64__ toy";
  target.macros = {{"toy", "2"}};
  EXPECT_EQ(tokens(probe), "4 long unsigned int 0x7fffffffffffffffL long int 1234 1 2");
  target.layout = {.pointer = ir::Type::i32, .big_endian = true, .c_long = ir::Type::i32};
  options.standard.is_gnu = false;
  EXPECT_EQ(tokens(probe), "4 unsigned int 0x7fffffffL long long int 4321 __LP64__ toy");
  EXPECT_EQ(tokens("__FLT_MAX__ __DBL_MIN_10_EXP__ __LDBL_DIG__"), "0x0ffffffp104F ( - 307 ) 15");
}

TEST_F(Macros, CommandLineOptionsApplyInOrder) {
  options.macros = {{"A"}, {"B=x=y"}, {"F(x)=x x"}, {"C=1"}, {"C", true}, {"E="}};
  EXPECT_EQ(tokens("A B F(2) C E"), "1 x = y 2 2 C");
}

TEST_F(Macros, OnlyADifferentRedefinitionWarns) {
  EXPECT_EQ(complaint("#define f(a) a + 1\n#define f( a )  a /**/ + 1"), "");
  EXPECT_EQ(complaint("#define f(a) a + 1\n#define f(a) a+1"), "a.c:2:9: warning: macro 'f' is redefined");
}

TEST_F(Macros, MistakesAreLocated) {
  EXPECT_EQ(complaint("#define f(a, a)"), "a.c:1:14: error: duplicate macro parameter 'a'");
  EXPECT_EQ(complaint("#define f(a) #b"), "a.c:1:15: error: '#' is not followed by a macro parameter");
  EXPECT_EQ(complaint("#define f a ##"),
            "a.c:1:13: error: '##' cannot stand at either end of a macro's body");
  EXPECT_EQ(complaint("#define f(a)\nf(1, 2)"), "a.c:2:1: error: macro 'f' takes 1 argument, but is given 2");
  EXPECT_EQ(complaint("#define f(a)\nf(1"),
            "a.c:2:1: error: the arguments of macro 'f' are not closed by ')'");
  EXPECT_EQ(complaint("#define f / ## /\nf"), "a.c:2:1: error: pasting '/' and '/' does not give a token");
  EXPECT_EQ(complaint("#define 1"), "a.c:1:9: error: #define needs the name of a macro");
}

TEST_F(Macros, RunawayExpansionsHitALimit) {
  std::string doubling = "#define m0 x\n";
  std::string nested = "x";
  for (int level = 1; level <= 40; ++level) {
    const std::string lower = " m" + std::to_string(level - 1);
    doubling.append("#define m").append(std::to_string(level)).append(lower).append(lower) += '\n';
    nested.insert(0, "f(") += ')';
  }
  EXPECT_THAT(complaint(doubling + "m40"),
              HasSubstr("a.c:42:1: error: the expansion of this macro takes more"));
  EXPECT_THAT(complaint("#define g(a) a##a\n#define f(a) g(a)\n" + nested), HasSubstr("takes more than"));
  for (int level = 0; level < 1000; ++level) nested.insert(0, "f(") += ')';
  EXPECT_THAT(complaint("#define f(a) a\n" + nested), HasSubstr("nested more than 1000 deep"));
}

}  // namespace
}  // namespace tessera::c
