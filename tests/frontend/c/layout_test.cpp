// The expected figures are those of gcc 12 on a 64-bit System V machine.
#include "fixture.hpp"

namespace tessera::c {
namespace {

using Figures = std::vector<int>;

class LayoutTest : public FrontEndTest {
 protected:
  /// The size and the alignment of `struct S`, and the offset of its member `last`.
  Figures measure(const std::string& declarations) {
    const ir::Module module = module_of(
        declarations +
        "\nchar figures[] = {sizeof(struct S), _Alignof(struct S), __builtin_offsetof(struct S, last)};");
    EXPECT_EQ(messages, "");
    std::string bytes = module.data.at(0).bytes;
    bytes.resize(module.data[0].size);
    return {bytes.begin(), bytes.end()};
  }
};

TEST_F(LayoutTest, MembersAreAligned) {
  EXPECT_EQ(measure("struct S { char a; long b; short last; };"), (Figures{24, 8, 16}));
  EXPECT_EQ(measure("struct S { char a; union { short b; int last; }; };"), (Figures{8, 4, 4}));
  EXPECT_EQ(measure("struct S { char a; long last[]; };"), (Figures{8, 8, 8}));
  EXPECT_EQ(measure("struct S { char a; _Alignas(16) char last; };"), (Figures{32, 16, 16}));
}

TEST_F(LayoutTest, BitFieldsShareUnitsButDoNotStraddleThem) {
  EXPECT_EQ(measure("struct S { char a; int b : 24; char last; };"), (Figures{8, 4, 4}));
  EXPECT_EQ(measure("struct S { char a; int b : 25; char last; };"), (Figures{12, 4, 8}));
  EXPECT_EQ(measure("struct S { long a : 3; char last; };"), (Figures{8, 8, 1}));
}

TEST_F(LayoutTest, UnnamedBitFieldsDoNotAlignTheStruct) {
  EXPECT_EQ(measure("struct S { char a; int : 0; char last; };"), (Figures{5, 1, 4}));
  EXPECT_EQ(measure("struct S { char a; long : 3; char last; };"), (Figures{3, 1, 2}));
}

TEST_F(LayoutTest, PackedYieldsOnlyToAnExplicitAlignment) {
  EXPECT_EQ(measure("struct S { char a; int b : 25; int last; } __attribute__((packed));"),
            (Figures{9, 1, 5}));
  EXPECT_EQ(measure("struct S { char a; int last __attribute__((packed, aligned(2))); };"),
            (Figures{6, 2, 2}));
  EXPECT_EQ(measure("struct __attribute__((packed)) S { char a; int : 0; char last; };"), (Figures{5, 1, 4}));
}

TEST_F(LayoutTest, PragmaPackLimitsMembersButNotTheStruct) {
  EXPECT_EQ(measure("#pragma pack(2)\nstruct S { char a; _Alignas(8) long last; };"), (Figures{10, 2, 2}));
  EXPECT_EQ(measure("#pragma pack(4)\nstruct S { char a; int b : 25; char last; };"), (Figures{8, 4, 5}));
  EXPECT_EQ(measure("#pragma pack(1)\nstruct S { char a; int last; } __attribute__((aligned(8)));"),
            (Figures{8, 8, 1}));
}

TEST_F(LayoutTest, ATypedefCanLowerAnAlignment) {
  const std::string loose = "typedef int Loose __attribute__((aligned(2)));";
  EXPECT_EQ(measure(loose + "struct S { char a; Loose last; };"), (Figures{6, 2, 2}));
  EXPECT_EQ(measure(loose + "struct S { Loose a : 32; char last; };"), (Figures{8, 4, 4}));
}

}  // namespace
}  // namespace tessera::c
