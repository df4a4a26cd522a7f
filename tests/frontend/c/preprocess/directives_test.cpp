#include "fixture.hpp"
#include "scratch_folder.hpp"

namespace tessera::c {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using Conditionals = PreprocessorTest;
using Pragmas = PreprocessorTest;

TEST_F(Conditionals, ComputeLikeCWithTheWidestIntegers) {
  for (const std::string holds : {
           "1 + 2 * 3 == 7 && 7 - 2 - 1 == 4 && (1 | 2 ^ 3 & 4) == 3",
           "-1 < 0 && -1 > 0u && (1 ? -1 : 0u) > 0 && 0xffffffffffffffff > 0",
           "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && 1 << 40 > 1 << 39 && 1 << 64 == 0",
           "(-9223372036854775807 - 1) / -1 < 0",
           "'a' == 97 && '\\377' < 0 && !unknown && !int && ~0 == -1",
           "1 || 1 / 0",
           "0 ? 1 % 0 : (0, 2)",
           "defined A && defined(A) && !defined B && HAS_A",
       }) {
    EXPECT_EQ(tokens("#define A 0\n#define HAS_A defined(A)\n#if " + holds + "\nyes\n#endif"), "yes")
        << holds;
  }
}

TEST_F(Conditionals, ChooseOneGroupAndDoNotReadTheOthers) {
  EXPECT_EQ(tokens("#if 0\n#if (\n#else\n1\n#endif\n#elif 1\n2\n#elif 1/0\n3\n#else\n4\n#endif"), "2");
  EXPECT_EQ(tokens("#ifdef A\nit's #bad \"/*\"\n#bad\n/*\n#endif */ a \\\n#endif\n /**/ %:else\n1\n#endif"),
            "1");
}

TEST_F(Conditionals, MistakesAreLocated) {
  EXPECT_EQ(complaint("#if 1 +\n#endif"), "a.c:1:8: error: expected an expression in #if");
  EXPECT_EQ(complaint("#if (1\n#endif"), "a.c:1:7: error: expected ')' in #if");
  EXPECT_EQ(complaint("#if f(1)\n#endif"), "a.c:1:6: error: expected an operator before '(' in #if");
  EXPECT_EQ(complaint("#if 1 && 2 / 0\n#endif"), "a.c:1:12: error: division by zero in #if");
  EXPECT_EQ(complaint("#if 1.5\n#endif"), "a.c:1:5: error: a floating constant cannot stand in #if");
  EXPECT_EQ(complaint("\n#ifdef A"), "a.c:2:2: error: this conditional has no #endif");
  EXPECT_EQ(complaint("#endif"), "a.c:1:2: error: #endif without #if");
  EXPECT_EQ(complaint("#if 1\n#else\n#elif 1\n#endif"), "a.c:3:2: error: #elif after #else");
  EXPECT_THAT(complaint("#if " + std::string(100'000, '(')), HasSubstr("nested more than"));
}

TEST_F(PreprocessorTest, MessagesFollowLineDirectivesAndMarkers) {
  EXPECT_EQ(complaint("#line 20\n\n#error it's  bad"), "a.c:21:2: error: #error it's  bad");
  EXPECT_EQ(complaint("# 7 \"d\\\\b.h\" 1 3\n#warning so"), "d\\b.h:7:2: warning: #warning so");
  EXPECT_EQ(complaint("#line 0x10"), "a.c:1:2: error: expected a line number in decimal digits");
  EXPECT_EQ(complaint("#\n#inclde <a>"), "a.c:2:2: error: unknown directive '#inclde'");
}

TEST_F(Pragmas, PushAndPopMacros) {
  EXPECT_EQ(
      tokens("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n_Pragma(\"pop_macro(\\\"A\\\")\") A"),
      "A 1");
}

TEST_F(Pragmas, PackingReachesTheParser) {
  const auto marks = [](const Preprocessed& unit, const Workspace&) {
    std::string text;
    for (const PackMark& mark : unit.packing) {
      text += std::to_string(mark.first_token) + ':' + std::to_string(mark.alignment) + ' ';
    }
    return text;
  };
  EXPECT_EQ(run("#pragma pack(2)\na\n#pragma pack(push, x, 1)\n#pragma pack(push)\n#define id(x) x\n"
                "id(b _Pragma(\"pack(pop, x)\") c)\n#pragma pack()",
                marks),
            "0:2 1:1 1:1 2:2 3:0 ");
  EXPECT_THAT(complaint("#pragma pack(3)"), HasSubstr("error: expected '#pragma pack("));
}

TEST_F(Pragmas, OneThatChangesMeaningIsNotIgnored) {
  EXPECT_EQ(complaint("#pragma unheard of"), "");
  EXPECT_EQ(complaint("#pragma ms_struct on"), "a.c:1:2: error: '#pragma ms_struct' is not supported");
}

class Includes : public PreprocessorTest {
 protected:
  Includes() {
    path = folder.path("main.c");
    options.include_folders = {folder.path("first"), folder.path("second")};
  }

  ScratchFolder folder;
};

TEST_F(Includes, SearchBesideTheFileAndThenTheFolders) {
  folder.add("a.h", "beside");
  folder.add("first/a.h", "first\n#include_next <a.h>");
  folder.add("second/a.h", "second __has_include_next(<a.h>) __INCLUDE_LEVEL__\n#include \"b.h\"");
  folder.add("second/b.h", "b");
  EXPECT_EQ(tokens("#include \"a.h\"\n#include <a.h>"), "beside first second 0 2 b");
  EXPECT_EQ(tokens("#define H(x) <x.h>\n#include H(b)\n__has_include(\"b.h\") __has_include(<c.h>)"),
            "b 1 0");
}

TEST_F(Includes, HeaderNamesHaveNoEscapesOrComments) {
  folder.add("first/it's/a b.h", "1");
  folder.add("x\\y.h", "2");
  EXPECT_EQ(tokens("#include <it's//a b.h>\n#include \"x\\y.h\""), "1 2");
}

TEST_F(Includes, OnlyAWholeFileGuardSkipsAFile) {
  folder.add("guarded.h", "#ifndef G\n#define G\ng\n#endif");
  folder.add("tail.h", "#ifndef T\n#define T\n#endif\nt");
  folder.add("else.h", "#ifndef E\n#define E\n#else\ne\n#endif");
  const std::string all = "#include \"guarded.h\"\n#include \"tail.h\"\n#include \"else.h\"\n";
  EXPECT_EQ(tokens(all + all + "#undef G\n" + all), "g t t e g t e");
}

TEST_F(Includes, PragmaOnceHoldsForEveryPathOfAFile) {
  folder.add("first/once.h", "#pragma once\nx");
  EXPECT_EQ(tokens("#include <once.h>\n#include \"first/../first/once.h\""), "x");
}

TEST_F(Includes, MistakesAreLocated) {
  folder.add("self.h", "#include \"self.h\"");
  folder.add("open.h", "#if 1");
  EXPECT_THAT(complaint("#include <none.h>"),
              EndsWith("main.c:1:10: error: cannot find the header <none.h>"));
  EXPECT_THAT(complaint("#include none"), EndsWith("main.c:1:10: error: expected \"FILE\" or <FILE>"));
  EXPECT_THAT(complaint("#include \"self.h\""),
              EndsWith("self.h:1:10: error: #include is nested more than 200 deep"));
  EXPECT_THAT(complaint("#include \"open.h\"\n#endif"),
              EndsWith("open.h:1:2: error: this conditional has no #endif"));
}

}  // namespace
}  // namespace tessera::c
