// The front end assumes neither 64 bits nor a byte order.
#include "fixture.hpp"
#include "ir/interpreter/interpreter.hpp"

namespace tessera::c {
namespace {

using namespace std::string_literals;

class SmallMachineTest : public FrontEndTest {
 protected:
  SmallMachineTest() {
    target.layout = {.pointer = ir::Type::i16,
                     .big_endian = true,
                     .alignments = {1, 1, 2, 2, 2, 2, 2, 2, 2},
                     .c_int = ir::Type::i16,
                     .c_long = ir::Type::i32,
                     .char_is_signed = false,
                     .va_list_size = 2};
  }

  /// What a function with this body returns.
  std::int64_t result_of(const std::string& body) {
    ir::Module module = module_of("long f(void) {" + body + "}");
    EXPECT_EQ(messages, "");
    return ir::Interpreter(std::move(module)).call("f", {}).at(0).low;
  }
};

TEST_F(SmallMachineTest, TypesFollowTheLayout) {
  EXPECT_EQ(result_of("return sizeof(int) * 100 + sizeof 40000 * 10 + sizeof(sizeof 0);"), 242);
  EXPECT_EQ(result_of("char c = -1; return c;"), 255);
  EXPECT_EQ(result_of("unsigned short s = 0; return s - 1;"), 65535);
  EXPECT_EQ(result_of("int a = 1, b = 2; _Bool less = a < b; return less + (a && b) + !a;"), 2);
}

TEST_F(SmallMachineTest, PointersAreNarrow) {
  EXPECT_EQ(result_of("long i = 2; long a[i + 1]; a[i] = 70000; return a[2] + (&a[i] - a);"), 70002);
}

TEST_F(SmallMachineTest, DataIsBigEndian) {
  EXPECT_EQ(module_of("long x = 0x01020304;").data.at(0).bytes, "\1\2\3\4");
  EXPECT_EQ(module_of("unsigned s[2] = u\"ab\";").data.at(0).bytes, "\0a\0b"s);
  EXPECT_EQ(module_of("struct { unsigned a : 4, b : 8, c : 4; } s = {1, 0x23, 4};").data.at(0).bytes,
            "\x12\x34");
}

TEST_F(SmallMachineTest, BitFieldsAreAllottedFromTheTop) {
  const std::string setup = R"(
    union { struct __attribute__((packed)) { unsigned a : 4; long b : 20; } fields; char bytes[3]; } u = {};
    u.fields.a = 1;
    u.fields.b = -0x12345;)";
  EXPECT_EQ(result_of(setup + "return u.fields.b;"), -0x12345);
  EXPECT_EQ(result_of(setup + "return u.bytes[0] * 0x10000 + u.bytes[1] * 0x100L + u.bytes[2];"), 0x1EDCBB);
}

}  // namespace
}  // namespace tessera::c
