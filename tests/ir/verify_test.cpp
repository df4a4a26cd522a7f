// Rules that the text form cannot even break. text_test.cpp has the others.
#include "ir/verify.hpp"

#include <random>

#include "fixture.hpp"
#include "ir/builder.hpp"
#include "ir/dominators.hpp"

namespace tessera::ir {
namespace {

using testing::HasSubstr;

/// `damage` gets the module, and its function: a parameter, a constant, an `add` and a `ret`.
template <class Damage>
std::string complaint_after(Damage damage) {
  Module module = parsed("data @d = @f\nfunction @f(%a: i32) -> i32 {\n ret add.i32(%a, 1)\n}");
  damage(module, module.functions[0]);
  return error_of([&] { verify(module); });
}

TEST(Verify, NamesTheFunctionTheCauseAndTheNode) {
  EXPECT_EQ(complaint_after([](Module&, Function&) {}), "no error");
  EXPECT_EQ(complaint_after([](Module&, Function& f) { f.nodes[Value{2}].in[1] = 2; }),
            "in function 'f': operand 2 of 'add' does not stand before it (at node %2)");
}

TEST(Verify, ChecksIdsBeforeItUsesThem) {
  const auto with_second = [](const Node& node) {
    return complaint_after([&](Module&, Function& f) { f.nodes[Value{1}] = node; });
  };
  EXPECT_THAT(with_second({.op = Op::get, .type = Type::i32, .in = {0, 9}}),
              HasSubstr("variable does not exist"));
  EXPECT_THAT(with_second({.op = Op::slot, .type = Type::i64, .in = {0, 9}}),
              HasSubstr("slot does not exist"));
  EXPECT_THAT(with_second({.op = Op::symbol, .type = Type::i64, .in = {0, 9}}),
              HasSubstr("symbol 9 does not"));
  EXPECT_THAT(with_second({.op = Op::constant, .type = Type::i32, .in = {0, 0, 1}}),
              HasSubstr("bits outside"));
  EXPECT_THAT(with_second({.op = Op::result, .type = Type::i32}), HasSubstr("one 'result' for each"));
  EXPECT_THAT(with_second({.op = Op::reg, .type = Type::i32}), HasSubstr("belongs to the back end"));
  EXPECT_THAT(with_second({.op = Op::trap}), HasSubstr("a terminator stands before"));
  EXPECT_THAT(complaint_after([](Module&, Function& f) { f.nodes.back().in[2] = 9; }),
              HasSubstr("out of range"));
  EXPECT_THAT(complaint_after([](Module&, Function& f) { f.order.push_back(BlockId{9}); }),
              HasSubstr("block 9"));
  EXPECT_THAT(complaint_after([](Module&, Function& f) { f.signature = SignatureId{9}; }),
              HasSubstr("signature 9"));
}

TEST(Verify, ChecksSymbolsAndData) {
  EXPECT_THAT(complaint_after([](Module& m, Function&) { m.symbols.back().name = "d"; }),
              HasSubstr("two symbols"));
  EXPECT_THAT(complaint_after([](Module& m, Function&) { m.data[0].size = 7; }), HasSubstr("lies outside"));
  EXPECT_THAT(complaint_after([](Module& m, Function&) { m.data[0].bytes = "x"; }), HasSubstr("are not 0"));
}

Function random_graph(std::mt19937& random, unsigned size) {
  Module module;
  Builder builder(module);
  builder.begin_function(SymbolId{}, module.signatures.intern({{{Type::i32}}}));
  for (unsigned block = 1; block < size; ++block) builder.new_block();
  const auto any_block = [&] { return static_cast<BlockId>(1 + random() % (size - 1)); };
  for (unsigned block = 0; block < size; ++block) {
    if (block > 0) builder.start(BlockId{block});
    if (random() % 3 == 0) builder.jump(any_block());
    const BlockId first = any_block();
    builder.branch(builder.parameter(0), first, any_block());
  }
  return builder.finish();
}

std::vector<bool> reached_without(const Function& function, BlockId removed) {
  std::vector<bool> reached(function.blocks.size());
  for (std::vector<BlockId> waiting{function.order.front()}; !waiting.empty();) {
    const BlockId block = waiting.back();
    waiting.pop_back();
    if (block == removed || reached[index(block)]) continue;
    reached[index(block)] = true;
    function.for_each_target(function.terminator(block), [&](BlockId target) { waiting.push_back(target); });
  }
  return reached;
}

TEST(Dominators, AgreeWithTheDefinitionOnRandomGraphs) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 300; ++round) {
    const Function function = random_graph(random, 2 + round % 24);
    const Dominators dominators(function);
    for (const BlockId above : function.order) {
      const std::vector<bool> reached = reached_without(function, above);
      for (const BlockId below : function.order) {
        ASSERT_EQ(dominators.dominates(above, below), !reached[index(below)]) << "round " << round;
      }
    }
  }
}

}  // namespace
}  // namespace tessera::ir
