// What compiled code cannot be compared with. The whole-program tests cover the rest.
#include "ir/interpreter/interpreter.hpp"

#include "fixture.hpp"

namespace tessera::ir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string small_machine = "layout pointer(i32) long(i32) va_list(4) big_endian\n";

std::string fault_of(const std::string& text) {
  return error_of([&] { Interpreter(parsed(text)).call("f"); });
}

TEST(Interpreter, FollowsTheModulesSizesAndByteOrder) {
  Interpreter interpreter(parsed(small_machine + R"(
    data @word = i32(0x01020304)
    data @pointers = @word(3), @second
    function @second(%first: i32, ...) -> i64 {
      slot &list size(4) align(4)
      va_start(&list)
      va_arg.i8(&list)
      ret va_arg.i64(&list)
    }
    function @f() -> (i8, i8, i64) {
      store.i16(@word, 0x0506)
      ret load.i8(@word), load.i8(load.ptr(@pointers)),
          call(load.ptr(add.ptr(@pointers, 4)), 1: i32, ..., 2: i8, -3: i64) -> i64
    })"));
  EXPECT_THAT(interpreter.call("f"), ElementsAre(i32(5), i32(4), i32(-3)));
}

TEST(Interpreter, ReportsWhatIsUndefined) {
  EXPECT_EQ(fault_of("source \"a.c\"\nfunction @f() -> i32 {\nat 0, 7, 2\nret div.i32(1, 0)\n}"),
            "in function 'f' at a.c:7:2: div.i32(1, 0) has no defined result");
  EXPECT_EQ(fault_of("function @f() { trap }"), "in function 'f': trap");
  EXPECT_THAT(fault_of("function @f() -> i8 { ret load.i8(8) }"), HasSubstr("null pointer"));
  EXPECT_THAT(fault_of("function @f() { jump_indirect(@f) }"), HasSubstr("leads to no block"));
  EXPECT_THAT(fault_of("import @absent\nfunction @f() -> ptr { ret @absent }"),
              HasSubstr("reference to 'absent'"));
  EXPECT_THAT(fault_of(small_machine + "function @f() -> i8 { ret load.i8(-1) }"), HasSubstr("outside"));
  EXPECT_THAT(fault_of(small_machine + "import @puts\nfunction @f() -> ptr { ret @puts }"),
              HasSubstr("host's layout"));
}

TEST(Interpreter, SurvivesAStackOverflow) {
  Interpreter interpreter(parsed(R"(
    function @depth(%left: i32) -> i32 {
      slot &frame size(100)
      branch %left, deeper, done
    deeper:
      ret add.i32(call(@depth, sub.i32(%left, 1)) -> i32, 1)
    done:
      ret 0
    })"));
  EXPECT_EQ(error_of([&] { interpreter.call("depth", {i32(-1)}); }), "in function 'depth': stack overflow");
  EXPECT_THAT(interpreter.call("depth", {i32(100'000)}), ElementsAre(i32(100'000)));
}

TEST(Interpreter, LinksModules) {
  const std::string user = R"(
    import @absent weak
    data @shared weak = i32(1)
    data @own = i32(10)
    function @f() -> (i32, i32, ptr) export { ret load.i32(@shared), load.i32(@own), @absent })";
  const std::string provider = "data @shared export = i32(2)\ndata @own = i32(20)";
  EXPECT_THAT(Interpreter({parsed(user), parsed(provider)}, {}).call("f"),
              ElementsAre(i32(2), i32(10), i32(0)));
  EXPECT_EQ(error_of([&] {
              Interpreter({parsed(provider), parsed(provider)}, {}).call("f");
            }),
            "'shared' is defined more than once");
}

TEST(Interpreter, LongJumpsOutOfALibrarysCallback) {
  Interpreter interpreter(parsed(R"(
    import @qsort
    import @__sigsetjmp returns_twice
    import @siglongjmp
    data @buffer size(256) align(16)
    data @pair size(2)
    function @escape() -> i32 {
      call(@siglongjmp, @buffer, 0: i32)
      trap
    }
    function @f() -> i32 {
      %value = call(@__sigsetjmp, @buffer, 1: i32) -> i32
      branch %value, done, sort
    sort:
      call(@qsort, @pair, 2: ptr, 1: ptr, @escape)
    done:
      ret %value
    })"));
  EXPECT_THAT(interpreter.call("f"), ElementsAre(i32(1)));
  EXPECT_THAT(error_of([&] { interpreter.call("escape"); }), HasSubstr("a function that has returned"));
}

TEST(Interpreter, RunsMainAndThenItsExitHandlers) {
  Interpreter interpreter(parsed(R"(
    import @atexit
    import @exit
    data @status = i32(0)
    function @handler() {
      call(@exit, load.i32(@status))
      trap
    }
    function @main(%count: i32, %words: ptr) -> i32 {
      call(@atexit, @handler) -> i32
      store.i32(@status, add.i32(%count, zext.i32(load.i8(load.ptr(add.ptr(%words, 8))))))
      ret 0
    })"));
  EXPECT_EQ(interpreter.run_main(std::vector<std::string>{"name", "A"}), 2 + 'A');
}

}  // namespace
}  // namespace tessera::ir
