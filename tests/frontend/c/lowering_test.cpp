// What the IR looks like, which decides how good the code is where no optimiser runs.
#include <algorithm>

#include "fixture.hpp"

namespace tessera::c {
namespace {

using ir::Op;

class LoweringTest : public FrontEndTest {
 protected:
  ir::Function function_of(const std::string& text) { return module_of(text).functions.at(0); }

  static std::vector<ir::Node> nodes(const ir::Function& function, Op op) {
    std::vector<ir::Node> found;
    std::copy_if(function.nodes.begin(), function.nodes.end(), std::back_inserter(found),
                 [op](const ir::Node& node) { return node.op == op; });
    return found;
  }

  std::vector<std::string> symbols_of(const std::string& text) {
    std::vector<std::string> names;
    for (const ir::Symbol& symbol : module_of(text).symbols) names.push_back(symbol.name);
    return names;
  }
};

TEST_F(LoweringTest, OnlyAddressedAndVolatileScalarsGetSlots) {
  const ir::Function f =
      function_of("int f(int a, int b) { volatile int c = a; int* d = &b; return c + *d; }");
  EXPECT_EQ(f.slots.size(), 2);
  EXPECT_EQ(f.variables.size(), 2);
}

TEST_F(LoweringTest, AccessesSayIfTheyAreVolatileOrUnaligned) {
  const auto loads = nodes(function_of(R"(
    struct __attribute__((packed)) S { char tag; int items[2]; };
    int f(volatile int* p, struct S* s) { (void)*p; return s->items[1]; })"),
                           Op::load);
  ASSERT_EQ(loads.size(), 2);
  EXPECT_EQ(loads[0].access, (ir::Access{.is_volatile = true}));
  EXPECT_EQ(loads[1].access, (ir::Access{.is_unaligned = true}));
}

TEST_F(LoweringTest, ABitFieldStoreLeavesOtherMembersAlone) {
  const auto stores =
      nodes(function_of("struct S { int a : 9; char b; }; void f(struct S* s) { s->a = 1; }"), Op::store);
  ASSERT_EQ(stores.size(), 1);
  EXPECT_EQ(stores[0].source, ir::Type::i16);
}

TEST_F(LoweringTest, ConditionsBecomeBranches) {
  const ir::Function f = function_of("int f(int a, int b) { if (!(a && b) || a < b) return 1; return 0; }");
  EXPECT_EQ(nodes(f, Op::branch).size(), 3);
  EXPECT_EQ(f.variables.size(), 2);
}

TEST_F(LoweringTest, ALoopIsTestedAtItsBottom) {
  const ir::Function f = function_of("void f(int n) { while (n) n--; }");
  ASSERT_EQ(f.order.size(), 4);
  EXPECT_EQ(f.terminator(f.order[2]).op, Op::branch);
  EXPECT_EQ(f.terminator(f.order[2]).if_true(), f.order[1]);
}

TEST_F(LoweringTest, ACompoundAssignmentComputesItsAddressOnce) {
  const ir::Function f = function_of("void f(char* p, long i) { p[i] += 3; }");
  EXPECT_EQ(nodes(f, Op::load).at(0).operand(0), nodes(f, Op::store).at(0).operand(0));
  EXPECT_TRUE(nodes(f, Op::sext).empty());
}

TEST_F(LoweringTest, APointerDifferenceShifts) {
  EXPECT_EQ(nodes(function_of("long f(int* a, int* b) { return a - b; }"), Op::sar).size(), 1);
}

TEST_F(LoweringTest, FabsIsAnOperatorUnlessTheProgramHasItsOwn) {
  const std::string user = " double f(double x) { return fabs(x); }";
  EXPECT_EQ(nodes(function_of("double fabs(double);" + user), Op::abs).size(), 1);
  EXPECT_EQ(nodes(function_of("int fabs(int);" + user), Op::call).size(), 1);
}

TEST_F(LoweringTest, StatementsShareTheirTemporaries) {
  EXPECT_EQ(function_of("struct S { long a[9]; } g(void); void f(void) { g(); g(); g(); }").slots.size(), 1);
}

TEST_F(LoweringTest, WhatIsNotNeededGetsNoSymbol) {
  EXPECT_THAT(symbols_of(R"(
    int declared(const char*), measured(void);
    static const char unused[] = "data";
    static inline int uncalled(void) { return declared("text"); }
    inline int elsewhere(void) { return declared("text"); }
    int f(void) { if (0) declared(unused); return sizeof measured() + elsewhere(); })"),
              testing::ElementsAre("f", "elsewhere"));
}

TEST_F(LoweringTest, SymbolsCarryTheirAttributes) {
  const ir::Module module = module_of(R"(
    int _setjmp(void*), optional(void), inner(void) __attribute__((visibility("hidden")));
    int f(void) { return _setjmp(0) + optional() + inner(); }
    int optional(void) __attribute__((weak));)");
  ASSERT_EQ(module.symbols.size(), 4);
  EXPECT_TRUE(module.symbols.at(1).returns_twice);
  EXPECT_EQ(module.symbols.at(2).linkage, ir::Linkage::weak);
  EXPECT_TRUE(module.symbols.at(3).is_hidden);
}

TEST_F(LoweringTest, PositionsAreRecordedOnRequest) {
  const std::string source = "void f(int a) {\n  a = 1;\n  return;\n}";
  EXPECT_TRUE(function_of(source).positions.empty());
  options.records_positions = true;
  std::vector<std::uint32_t> lines;
  for (const ir::PositionMark& mark : function_of(source).positions) lines.push_back(mark.position.line);
  EXPECT_THAT(lines, testing::ElementsAre(1, 2, 3));
}

TEST_F(LoweringTest, TheTreeCanBeListed) {
  EXPECT_EQ(run("int x, *p = &x + 1; long f(char c) { return c + 2 * 3; }", tree_listing),
            R"(function f 'long (char)'
  parameter c 'char'
  return
    sext 'long'
      add 'int'
        sext 'int'
          c 'char'
        6 'int'
object x 'int'
object p 'int *'
  bytes "\000\000\000\000\000\000\000\000"
  &x+4 at 0
)");
}

}  // namespace
}  // namespace tessera::c
