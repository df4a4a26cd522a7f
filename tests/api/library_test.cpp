#include <gmock/gmock.h>

#include <cstdarg>
#include <fstream>
#include <tessera/tessera.hpp>
#include <thread>

namespace tessera {
namespace {

using enum Type;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Signature unary_int{{i32}, {i32}};

auto fails_with(const std::string& cause) {
  return ThrowsMessage<Error>(HasSubstr(cause));
}

/// `name(x)` gives `callee(x) + number`, or `x + number` without a callee.
Module adder(const char* name, int number, const char* callee = nullptr) {
  Module module;
  const Function f = module.define(module.declare(name, unary_int));
  const Value x =
      callee == nullptr ? f.parameter(0) : f.call(module.declare(callee, unary_int), {f.parameter(0)});
  f.ret(f.binary(Op::add, x, f.integer(i32, number)));
  return module;
}

class JitTest : public testing::Test {
 protected:
  Jit::Code add(Module module) {
    module.optimise();
    return jit.add(module);
  }
  int call(const char* name, int x) const { return jit.find<int(int)>(name)(x); }

  /// The rights of the mapping that holds the address, such as "r-xp"; empty if there is none.
  static std::string rights_at(const void* address) {
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
      std::size_t dash = 0;
      const auto place = reinterpret_cast<std::uintptr_t>(address);
      if (std::stoull(line, &dash, 16) <= place && place < std::stoull(line.substr(dash + 1), nullptr, 16))
        return line.substr(line.find(' ') + 1, 4);
    }
    return "";
  }

  Jit jit;
};

TEST_F(JitTest, ExceptionsPassThroughItsCode) {
  jit.define(
      "thrower", +[](int x) -> int { throw std::out_of_range(std::to_string(x)); });
  add(adder("inner", 1, "thrower"));
  // The unwinder must forget the table of code that is gone.
  for (int round = 0; round < 3; ++round) {
    const Jit::Code code = add(adder("outer", 1, "inner"));
    EXPECT_THAT([&] { call("outer", 42); }, ThrowsMessage<std::out_of_range>(testing::StrEq("42")));
    jit.remove(code);
    EXPECT_THROW(call("inner", 1), std::out_of_range);
  }
}

TEST(Positions, GiveAModuleLineTables) {
  Module module;
  const Function f = module.define(module.declare("f", unary_int));
  f.at("some file.x", 12);
  f.ret(f.parameter(0));
  EXPECT_THAT(module.assembly(),
              testing::AllOf(HasSubstr(".file 1 \"some file.x\""), HasSubstr(".loc 1 12 0")));
  Jit jit;
  jit.add(module);
  EXPECT_EQ(jit.find<int(int)>("f")(5), 5);
}

TEST_F(JitTest, ImportsComeFromTheUserThenFromTheProcess) {
  add(adder("f", 1, "abs"));
  jit.define(
      "abs", +[](int x) { return x * 100; });
  add(adder("g", 1, "abs"));
  EXPECT_EQ(call("f", -5), 6);
  EXPECT_EQ(call("g", -5), -499);
  EXPECT_THAT([&] { add(adder("h", 1, "nowhere")); }, fails_with("nothing defines 'nowhere'"));
  EXPECT_THAT([&] { call("h", 0); }, fails_with("exports 'h'"));
}

TEST_F(JitTest, TheNewestDefinitionHidesOthersUntilItIsRemoved) {
  add(adder("f", 1));
  const Jit::Code newer = add(adder("f", 2));
  EXPECT_EQ(call("f", 0), 2);
  jit.remove(newer);
  EXPECT_EQ(call("f", 0), 1);
  EXPECT_THAT([&] { jit.remove(newer); }, fails_with("not in the JIT"));
}

TEST_F(JitTest, CodeIsFreedWithItsLastUser) {
  const Jit::Code callee = add(adder("f", 1));
  const Jit::Code caller = add(adder("g", 10, "f"));
  const void* const address = jit.address_of("f");
  jit.remove(callee);
  EXPECT_EQ(call("g", 0), 11);
  jit.remove(caller);
  EXPECT_EQ(rights_at(address), "");
}

TEST_F(JitTest, EachKindOfMemoryHasItsOwnRights) {
  Module module = adder("f", 1);
  const Symbol counter = module.declare_data("counter");
  module.define(counter, {.bytes = "\7", .size = 4, .alignment = 1 << 16});
  module.define(module.declare_data("table"),
                {.size = 8, .is_constant = true, .addresses = {{0, counter, 1}}});
  add(std::move(module));
  EXPECT_EQ(rights_at(jit.address_of("f")), "r-xp");
  EXPECT_EQ(rights_at(jit.address_of("table")), "r--p");
  EXPECT_EQ(rights_at(jit.address_of("counter")), "rw-p");
  EXPECT_EQ(*jit.find<int>("counter"), 7);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(jit.address_of("counter")) % (1 << 16), 0U);
  EXPECT_EQ(*jit.find<char*>("table"), jit.find<char>("counter") + 1);
}

TEST_F(JitTest, EachThreadHasItsOwnData) {
  Module data;
  data.define(data.declare_data("total", per_thread), {.bytes = "\5", .size = 4});
  add(std::move(data));
  Module module;
  const Function f = module.define(module.declare("increase", unary_int));
  const Value total = f.address_of(module.declare_data("total", per_thread));
  const Value sum = f.binary(Op::add, f.load(i32, total), f.parameter(0));
  f.store(sum, total);
  f.ret(sum);
  add(std::move(module));
  EXPECT_EQ(call("increase", 1), 6);
  std::thread([&] { EXPECT_EQ(call("increase", 10), 15); }).join();
  EXPECT_EQ(*jit.find<int>("total"), 6);
}

TEST_F(JitTest, ThreadsCompileSideBySide) {
  std::vector<std::jthread> threads;
  for (const char* name : {"a", "b", "c", "d"}) {
    threads.emplace_back([this, name] {
      for (int round = 0; round < 200; ++round) {
        const Jit::Code code = add(adder(name, round, "abs"));
        EXPECT_EQ(call(name, -1), round + 1);
        jit.remove(code);
        EXPECT_THAT(Module::parse(adder(name, round).text()).assembly(), HasSubstr(name));
      }
    });
  }
}

TEST_F(JitTest, AggregatesAndVariadicArgumentsFollowC) {
  struct Inner {
    float x, y;
  };
  struct Outer {
    signed char tag;
    Inner inner;
  };
  Module module;
  const Type outer = module.struct_of({{s8}, {module.struct_of({{f32, 2}})}});
  EXPECT_EQ(module.size_of(outer), sizeof(Outer));
  EXPECT_EQ(module.offset_of(outer, 1), offsetof(Outer, inner));
  EXPECT_EQ(module.size_of(module.union_of({{i8, 9}, {f64}})), 16U);

  const Function f = module.define(module.declare("relay", {{i32}, {outer}, true}));
  const Value list = f.variadic_arguments();
  const Value given = f.next_argument(outer, list);
  f.ret(f.call(module.declare("scaled", {{outer, f64}, {outer}}), {given, f.next_argument(f64, list)}));
  jit.define(
      "scaled", +[](Outer o, double by) {
        return Outer{o.tag, {o.inner.x, o.inner.y * float(by)}};
      });
  add(std::move(module));
  const Outer result = jit.find<Outer(int, ...)>("relay")(0, Outer{-3, {1, 2}}, 4.0);
  EXPECT_EQ(result.tag, -3);
  EXPECT_EQ(result.inner.x, 1);
  EXPECT_EQ(result.inner.y, 8);
}

TEST_F(JitTest, AnImportIsNotTakenForTheCLibrarysUnlessAsked) {
  Module module;
  const Function f = module.define(module.declare("f", {{}, {f64}}));
  f.ret(f.call(module.declare("sqrt", {{f64}, {f64}}), {f.floating(f64, 4)}));
  jit.define(
      "sqrt", +[](double x) { return -x; });
  add(std::move(module));
  EXPECT_EQ(jit.find<double()>("f")(), -4);
}

TEST(ModuleTest, GivesEachOutputForEachTarget) {
  const char* const text = "tir 1\nfunction @seven() -> i32 export {\n  ret 7\n}\n";
  for (const char* target : {"x86_64", "aarch64", "riscv64"}) {
    Module module = Module::parse(text, "seven.tir", {.target = target});
    module.optimise();
    EXPECT_THAT(module.assembly(), HasSubstr("seven:"));
    EXPECT_THAT(module.object(), testing::StartsWith("\177ELF"));
    EXPECT_EQ(module.object(), module.object());
  }
  EXPECT_THAT([] { Module({.target = "z80"}); }, fails_with("no target 'z80'"));
  EXPECT_THAT([] { Module::parse("tir 1\nfunction", "a.tir"); }, fails_with("a.tir:2:"));
  Module foreign({.target = "riscv64"});
  EXPECT_THAT([&] { Jit().add(foreign); }, fails_with("cannot run code for 'riscv64'"));
}

TEST_F(JitTest, AFaultyCallNamesItsCauseAndChangesNothing) {
  Module module;
  Module other;
  const Symbol symbol = module.declare("f", unary_int);
  const Function f = module.define(symbol);
  const Function g = other.define(other.declare("g", unary_int));
  const Value x = f.parameter(0);
  const Value real = f.floating(f64, 1);
  const Block block = f.block();
  f.start(block);

  const std::vector<std::pair<std::function<void()>, const char*>> faults{
      {[&] { f.binary(Op::add, x, real); }, "in function 'f': the operands of 'add' are i32 and f64"},
      {[&] { f.binary(Op::shl, real, real); }, "'shl' does not apply to f64"},
      {[&] { f.unary(Op::add, x); }, "for 'binary'"},
      {[&] { f.unary(Op{999}, x); }, "999 is no operator"},
      {[&] { f.convert(Op::sext, i8, x); }, "'sext' cannot convert i32 to i8"},
      {[&] { f.integer(i8, 300); }, "300 does not fit in i8"},
      {[&] { f.integer(Type{77}, 0); }, "77 is no type"},
      {[&] { f.parameter(1); }, "none at position 1"},
      {[&] { f.ret(g.parameter(0)); }, "no value of this function"},
      {[&] { f.ret(Value{}); }, "a value is missing"},
      {[&] { f.ret(real); }, "the result is f64, not i32"},
      {[&] { f.load(i32, x); }, "the address is i32, not i64"},
      {[&] { f.call(symbol); }, "passes 0 arguments"},
      {[&] { f.call(symbol, {real}); }, "argument 1 is f64, not i32"},
      {[&] { g.call(symbol, {g.parameter(0)}); }, "no symbol of this module"},
      {[&] { f.set(f.variable(f32), x); }, "is i32, not f32"},
      {[&] { f.start(block); }, "already started"},
      {[&] { f.jump(g.block()); }, "no block of this function"},
      {[&] {
         f.multiway(x, {{1, block}, {1, block}}, block);
       },
       "the case 1 is there twice"},
      {[&] { f.slot(8, 3); }, "no power of two"},
      {[&] { module.define(symbol); }, "'f' is already defined"},
      {[&] { module.declare("f", {}); }, "another signature"},
      {[&] { module.optimise(9); }, "0 to 3"},
  };
  for (const auto& [fault, cause] : faults) EXPECT_THAT(fault, fails_with(cause));
  f.ret(x);
  jit.add(module);
  EXPECT_EQ(call("f", 42), 42);
  EXPECT_THAT([&] { f.ret(x); }, fails_with("nothing can be added"));
}

TEST(ModuleTest, AFaultOfTheWholeStopsEveryOutput) {
  const std::vector<std::pair<void (*)(Function), const char*>> faults{
      {[](Function) {}, "its last block needs a 'ret'"},
      {[](Function f) { f.jump(f.block()); }, "never started"},
      {[](Function f) {
         const Block some = f.block();
         const Block after = f.block();
         f.branch(f.parameter(0), some, after);
         f.start(some);
         const Value negative = f.unary(Op::neg, f.parameter(0));
         f.start(after);
         f.ret(negative);
       },
       "not computed on every path"},
  };
  for (const auto& [build, cause] : faults) {
    Module module;
    build(module.define(module.declare("f", unary_int)));
    EXPECT_THAT([&] { module.optimise(); }, fails_with(cause));
    EXPECT_THAT([&] { module.object(); }, fails_with(cause));
  }
}

}  // namespace
}  // namespace tessera
