// The whole-program tests also print each program's IR and read it back.
#include <random>

#include "fixture.hpp"

namespace tessera::ir {
namespace {

using testing::HasSubstr;

/// It is as the printer writes it, and has one of everything.
const std::string everything =
    R"(layout pointer(i32) int(i16) long(i32) long_double(f128) va_list_array(12) big_endian unsigned_char align(i64: 4)
source "dir/a b.c"
aggregate #0 size(12) align(4) = 0: f32(2), 8: i8

import @"odd \"name\"\xff" weak returns_twice
declare @1 data
declare @"2" data export hidden
declare @f export
declare @4 label

data @1 size(40) align(8) constant =
  "a\0\n\\",
  @f,
  zeros(4),
  @"2"(-3)
data @"2" size(4) align(4) =
  @4,
  ""

function @f(%0: i8.sext, %1: #0, %2: link, ...) -> (i32, f80) {
  var $0: f64
  slot &0 size(16) align(4)
  at 0, 3, 14
  $0 = add.f64(0.1, f64.bits(0x7ff8000000000123))
  %7 = load.i32.volatile.unaligned(%1)
  at 0, 4, 1
  copy_memory.align4(&0, %1, 12)
  va_aggregate(%2, &0, #0)
  call(@"odd \"name\"\xff", f128(1e-4000), ..., 7: i16.zext) -> #0(&0)
  %18, %19 = call(%7) -> (i64, i32)
  switch %0, b1,
    range(-128, -1): b2,
    5: b1
b1 -> @4:
  jump b3(%19, -inf)
b2:
  branch lt.f64($0, -0), b1, b4
b3(%27: i32, %28: f80):
  ret select.i32(i8(1), %27, sext.i32(i8(-1))), %28
b4:
  trap
}
)";

std::string complaint(const std::string& text) {
  return error_of([&] { parsed(text); });
}

std::string complaint_in_body(const std::string& body) {
  return complaint("function @f(%a: i32, %x: f64) {\n" + body + "\nret\n}");
}

TEST(Text, PrintsWhatItParsed) {
  EXPECT_EQ(print_module(parsed(everything)), "tir 1\n" + everything);
}

TEST(Text, BuildsWhatIsWrittenWithoutFolding) {
  const Module module =
      parsed("data @d = i16(0x102), zeros(2), @d(1)\r\nfunction @f() -> i32 { ret add.i32(1, 2) }");
  EXPECT_EQ(module.data[0].bytes, "\2\1");
  EXPECT_EQ(module.data[0].size, 12);
  EXPECT_EQ(module.data[0].alignment, 8);
  EXPECT_THAT(module.data[0].addresses, testing::ElementsAre(testing::FieldsAre(4, SymbolId{0}, 1)));
  EXPECT_EQ(module.functions[0].nodes[Value{2}], (Node{.op = Op::add, .type = Type::i32, .in = {0, 1}}));
}

TEST(Text, FloatsKeepEveryBit) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    Module module = parsed("function @f() -> (f32, f64, f80, f128) { ret 0, 0, 0, 0 }");
    Function& function = module.functions[0];
    function.nodes[Value{0}].in[1] = random();
    function.nodes[Value{1}].in = {0, static_cast<std::uint32_t>(random()),
                                   static_cast<std::uint32_t>(random())};
    function.wide_constants = {{random(), random() >> 48}, {random(), random()}};
    const Module again = parsed(print_module(module).substr(6));
    ASSERT_EQ(again.functions[0].nodes, function.nodes);
    ASSERT_EQ(again.functions[0].wide_constants, function.wide_constants);
  }
}

TEST(Text, RefusesOtherVersionsBeforeReadingOn) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  EXPECT_THROW(parse_module(files.add("a.tir", "tir 2 <<new syntax>>"), {}, diagnostics), ReportedError);
  EXPECT_THROW(parse_module(files.add("b.tir", ""), {}, diagnostics), ReportedError);
  EXPECT_THAT(diagnostics.text(), HasSubstr("a.tir:1:5: error: this file has version 2"));
  EXPECT_THAT(diagnostics.text(), HasSubstr("b.tir:1:1: error: expected the format's version"));
}

TEST(Text, LocatesMistakesOfSyntaxAndNames) {
  EXPECT_EQ(complaint("data @d = \"x"), "a.tir:2:11: error: the string is not closed");
  EXPECT_EQ(complaint("data @d = i8(256)"), "a.tir:2:14: error: '256' is no value of the type i8");
  EXPECT_EQ(complaint("function @f() {\nret"), "a.tir:3:4: error: expected '}'");
  EXPECT_EQ(complaint_in_body("neg.i32(%b)"), "a.tir:3:9: error: %b is not defined");
  EXPECT_EQ(complaint_in_body("add.i32(%a)"), "a.tir:3:1: error: 'add.i32' takes 2 operands, not 1");
  EXPECT_EQ(complaint_in_body("add(%a, 1)"), "a.tir:3:1: error: 'add' needs a type, as in add.i32");
  EXPECT_THAT(complaint_in_body("call(@g)"), HasSubstr("3:6: error: @g is not defined"));
  EXPECT_THAT(complaint_in_body("trap"), HasSubstr("4:1: error: this follows a terminator"));
  std::string deep;
  for (int level = 0; level < 2000; ++level) deep += "neg.i32(";
  EXPECT_THAT(complaint_in_body(deep), HasSubstr("nested more than"));
}

TEST(Text, LocatesWhatTheVerifierFinds) {
  EXPECT_EQ(complaint_in_body("neg.i32(add.i32(%a, %x))"),
            "a.tir:3:9: error: in function 'f': operand 2 of 'add' has the type f64, not i32");
  EXPECT_THAT(complaint_in_body("rem.f64(%x, %x)"), HasSubstr("'rem' does not exist for the type f64"));
  EXPECT_THAT(complaint_in_body("sext.i8(%a)"), HasSubstr("'sext' cannot convert i32 to i8"));
  EXPECT_THAT(complaint_in_body("branch %a, b, c\nb:\n%v = neg.i32(%a)\nc:\nneg.i32(%v)"),
              HasSubstr("7:1: error: in function 'f': an operand of 'neg' is not computed on every path"));
  EXPECT_THAT(complaint_in_body("branch %a, b, b\nb(%p: i32):"), HasSubstr("only a 'jump' can lead"));
  EXPECT_THAT(complaint_in_body("switch %a, b, range(1, 5): b, 3: b\nb:"), HasSubstr("the case 3 overlaps"));
  EXPECT_THAT(complaint("data @d\ndata @d"), HasSubstr("3:6: error: in data 'd': it is defined twice"));
  EXPECT_THAT(complaint("aggregate #a size(4) = 2: i32"), HasSubstr("2:11: error: the field at offset 2"));
}

TEST(Text, DamagedTextGetsAMessageOrIsValid) {
  std::mt19937 random(1);
  unsigned refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = everything;
    const std::size_t at = random() % text.size();
    const std::size_t removed = random() % 6;
    const std::size_t from = random() % text.size();
    text.replace(at, removed, everything.substr(from, random() % 6));
    if (complaint(text).starts_with("a.tir:")) {
      ++refused;
      continue;
    }
    const std::string printed = print_module(parsed(text));
    ASSERT_EQ(print_module(parsed(printed.substr(6))), printed);
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace tessera::ir
