// Translation phases 1 to 3, the values of literals, and the printers.
#include <random>

#include "fixture.hpp"
#include "frontend/c/preprocess/literals.hpp"

namespace tessera::c {
namespace {

using testing::HasSubstr;
using Lexing = PreprocessorTest;
using Printing = PreprocessorTest;

std::string listing(const Preprocessed& unit, const Workspace& workspace) {
  return token_listing(unit, workspace);
}

std::string marked_text(const Preprocessed& unit, const Workspace& workspace) {
  return preprocessed_text(unit, workspace, true);
}

TEST_F(Lexing, TakesTheLongestMatch) {
  EXPECT_EQ(tokens("x+++++y"), "x ++ ++ + y");
  EXPECT_EQ(tokens("0xe-8 1.e+.5x 1+2"), "0xe-8 1.e+.5x 1 + 2");
  EXPECT_EQ(tokens("a..b....c .5"), "a . . b ... . c .5");
  EXPECT_EQ(tokens("a<<=b>>=c->d %:%: %:% <::>"), "a <<= b >>= c -> d %:%: %: % <: :>");
  EXPECT_EQ(tokens(R"(L"a" u8"b" u8'c' U'\'' x"d")"), R"(L"a" u8"b" u8 'c' U'\'' x "d")");
}

TEST_F(Lexing, CommentsAreSpaces) {
  EXPECT_EQ(tokens("a/**/b/*/ c */d // e\nf \"/* g */\" /* h *\\\n/ i"), "a b d f \"/* g */\" i");
  EXPECT_EQ(tokens("#define A 1 /* \n */ 2\nA // \\\n 3"), "1 2");
  EXPECT_EQ(complaint("a\n /* b"), "a.c:2:2: error: unterminated comment");
}

TEST_F(Lexing, ASpliceAnywhereChangesNothing) {
  const std::string text = "#define F(x) #x /* c */\nF(a \"b\\n\") x... <<= 1e+3 // d\n\\u00e9 L'c'\n";
  const std::string wanted = tokens(text);
  ASSERT_EQ(wanted, R"("a \"b\\n\"" x ... <<= 1e+3 é L'c')");
  for (std::size_t at = 0; at <= text.size(); ++at) {
    for (const char* splice : {"\\\n", "\\\r\n\\ \n"}) {
      EXPECT_EQ(tokens(std::string(text).insert(at, splice)), wanted) << at;
    }
  }
}

TEST_F(Lexing, OnlyStrictModesReplaceTrigraphs) {
  const std::string text =
      "a?"
      "?(1?"
      "?) \"?"
      "?"
      "?-\" b?"
      "?/\nc";
  EXPECT_THAT(tokens(text), HasSubstr("a ? ? ( 1"));
  options.standard.is_gnu = false;
  EXPECT_EQ(tokens(text), "a [ 1 ] \"?~\" bc");
}

TEST_F(Lexing, LineEndsAndByteOrderMarksDoNotMatter) {
  EXPECT_EQ(tokens("\xEF\xBB\xBF#define A 1\r\n#if A\r\n\tA __LINE__\r\n#endif"), "1 3");
  EXPECT_EQ(tokens("#define A 1\rA __LINE__"), "1 2");
  EXPECT_EQ(tokens(""), "");
}

TEST_F(Lexing, IdentifiersMayGoBeyondAscii) {
  EXPECT_EQ(tokens("#define caf\\u00e9 1\ncafé a$b λ"), "1 a$b λ");
  EXPECT_EQ(complaint("x = “y”;"), "a.c:1:5: error: stray '“' in the program");
  EXPECT_EQ(complaint("x\xff"), "a.c:1:2: error: stray byte 0xff in the program");
  EXPECT_EQ(complaint("x = \"y;\n"), "a.c:1:5: error: missing terminating \" character");
}

TEST_F(Printing, ListsPlacesClassesAndSpellings) {
  EXPECT_EQ(
      run("__const x\\\ny <% asm", listing),
      "a.c:1:1\tkeyword\t__const\na.c:1:9\tidentifier\txy\na.c:2:3\tpunctuator\t<%\na.c:2:6\tkeyword\tasm\n");
  options.standard.is_gnu = false;
  EXPECT_EQ(run("asm 'c'", listing), "a.c:1:1\tidentifier\tasm\na.c:1:5\tcharacter\t'c'\n");
}

TEST_F(Printing, KeepsLinesAndPragmas) {
  EXPECT_EQ(run("a\n\n  b _Pragma(\"pack(1)\") c\n#line 90 \"b.c\"\nd @", marked_text),
            "# 1 \"a.c\"\na\n\n  b\n#pragma pack(1)\n# 3 \"a.c\"\n  c\n# 90 \"b.c\"\nd @\n");
}

TEST_F(Printing, NeighboursNeverMerge) {
  const std::vector<std::string> spellings{"+", "-", ">",  "<", "=", ".",  "/",     "*",   "%",  ":",  "&",
                                           "#", "1", "1e", "x", "L", "u8", "\"s\"", "'c'", "<<", "%:", "..."};
  std::mt19937 random(1);
  std::string text = "#define I(x) x\nstart ";
  for (int count = 0; count < 3000; ++count) text += "I(" + spellings[random() % spellings.size()] + ")";
  const std::string wanted = tokens(text);
  const std::string printed = run(text, marked_text);
  options.is_preprocessed = true;
  EXPECT_EQ(tokens(printed), wanted);
}

class Literals : public testing::Test {
 protected:
  std::string bytes(std::string_view spelling) {
    std::string bytes;
    reader.append_string(spelling, encoding_of(spelling), Location::none, bytes);
    return bytes;
  }
  std::int64_t character(std::string_view spelling) { return reader.character(spelling, Location::none); }
  IntegerLiteral integer(std::string_view spelling) { return reader.integer(spelling, Location::none); }

  SourceFiles files;
  Diagnostics diagnostics{files};
  ir::DataLayout layout;
  LiteralReader reader{layout, diagnostics};
};

TEST_F(Literals, Integers) {
  EXPECT_THAT(integer("18446744073709551615u"), testing::FieldsAre(UINT64_MAX, true, true, 0));
  EXPECT_THAT(integer("0XfELLu"), testing::FieldsAre(254, false, true, 2));
  EXPECT_THAT(integer("017l"), testing::FieldsAre(15, false, false, 1));
  EXPECT_EQ(integer("0b101").value, 5);
  EXPECT_TRUE(is_floating_literal("1e3") && is_floating_literal("0x1p3") && !is_floating_literal("0xe"));
  EXPECT_EQ(diagnostics.text(), "");
}

TEST_F(Literals, Characters) {
  EXPECT_EQ(character(R"('\377')"), -1);
  EXPECT_EQ(character(R"(u'\xffff')"), 0xffff);
  EXPECT_EQ(character("L'é'"), 0xe9);
  EXPECT_EQ(character("'ab'"), 0x6162);
  layout.char_is_signed = false;
  EXPECT_EQ(character(R"('\xff')"), 255);
}

TEST_F(Literals, StringsFollowTheirEncodingAndTheByteOrder) {
  EXPECT_EQ(bytes(R"("\1018\x41\e\"\u00e9")"), "A8A\033\"é");
  EXPECT_EQ(bytes(R"(u"\U0001F601")"), "\x3d\xd8\x01\xde");
  layout.big_endian = true;
  EXPECT_EQ(bytes("U\"€\""), std::string("\0\0\x20\xac", 4));
}

TEST_F(Literals, MistakesAreNamed) {
  integer("09");
  integer("1lL");
  integer("18446744073709551616");
  character("''");
  bytes(R"("\x \u12 \q \400")");
  for (const char* message :
       {"invalid digit '9'", "invalid suffix 'lL'", "too large", "empty character", "hexadecimal digits",
        "universal character", "unknown escape", "out of range"}) {
    EXPECT_THAT(diagnostics.text(), HasSubstr(message));
  }
}

}  // namespace
}  // namespace tessera::c
