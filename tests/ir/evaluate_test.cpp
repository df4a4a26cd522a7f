// The meaning of the operators, and the builder's use of it.
#include <cmath>
#include <random>

#include "fixture.hpp"
#include "ir/builder.hpp"
#include "ir/interpreter/interpreter.hpp"
#include "ir/verify.hpp"

namespace tessera::ir {
namespace {

using testing::ElementsAre;

std::optional<Bits> on_i8(Op op, int a, int b = 0) {
  const Type type = is_comparison(op) ? Type::i32 : Type::i8;
  return evaluate(op, type, Type::i8, integer_bits(Type::i8, a), integer_bits(Type::i8, b));
}

TEST(Evaluate, IntegersWrapAndOperatorsCarryTheSign) {
  EXPECT_EQ(on_i8(Op::add, 127, 1), i32(-128));
  EXPECT_EQ(on_i8(Op::div, -7, 2), i32(-3));
  EXPECT_EQ(on_i8(Op::udiv, -7, 2), i32(124));
  EXPECT_EQ(on_i8(Op::shr, -128, 7), i32(1));
  EXPECT_EQ(on_i8(Op::clz, 1), i32(7));
  EXPECT_EQ(on_i8(Op::ult, 1, -1), i32(1));
  EXPECT_EQ(on_i8(Op::mul_overflows, -128, -1), i32(1));
  EXPECT_EQ(on_i8(Op::umul_overflows, 15, 17), i32(0));
}

TEST(Evaluate, SaysWhereThereIsNoResult) {
  EXPECT_FALSE(on_i8(Op::rem, -128, -1) || on_i8(Op::udiv, 1, 0) || on_i8(Op::shl, 1, 8) ||
               on_i8(Op::ctz, 0));
  const auto to_i8 = [](Op op, double value) {
    return evaluate(op, Type::i8, Type::f64, float_bits(Type::f64, value));
  };
  EXPECT_FALSE(to_i8(Op::ftoi, 128) || to_i8(Op::ftou, -1) || to_i8(Op::ftoi, NAN));
  EXPECT_EQ(to_i8(Op::ftoi, -128.9), i32(-128));
  EXPECT_EQ(to_i8(Op::ftou, 255.9), i32(-1));
}

TEST(Evaluate, EachFloatTypeHasItsOwnPrecision) {
  for (const auto& [type, precision] :
       {std::pair{Type::f32, 24}, {Type::f64, 53}, {Type::f80, 64}, {Type::f128, 113}}) {
    const Bits one = float_bits(type, 1);
    EXPECT_NE(evaluate(Op::add, type, type, one, float_bits(type, std::ldexp(1, 1 - precision))), one);
    EXPECT_EQ(evaluate(Op::add, type, type, one, float_bits(type, std::ldexp(1, -precision))), one);
  }
}

class Building : public testing::Test {
 protected:
  void begin(Type parameter, Type result) {
    const SymbolId symbol = module.symbols.add({"f", SymbolKind::function});
    builder.begin_function(symbol, module.signatures.intern({{{parameter}}, {{result}}}));
  }

  /// Leaves the module empty for the next function.
  Module finish(Value result) {
    builder.ret(result);
    builder.end_function();
    verify(module);
    return std::exchange(module, {});
  }

  Module module;
  Builder builder{module};
};

TEST_F(Building, FoldsOnlyWhatIsDefined) {
  begin(Type::i32, Type::i32);
  const auto number = [&](int value) { return builder.integer(Type::i32, value); };
  EXPECT_EQ(builder.integer_of(builder.binary(Op::mul, number(6), number(7))), 42);
  EXPECT_EQ(builder.integer_of(builder.binary(Op::div, number(INT32_MIN), number(-1))), std::nullopt);
  EXPECT_EQ(builder.binary(Op::add, number(0), builder.parameter(0)), builder.parameter(0));
}

TEST_F(Building, SimplifiesWithoutChangingResults) {
  std::mt19937_64 random(1);
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  constexpr std::array types{Type::i8, Type::i16, Type::i32, Type::i64};
  constexpr std::array ops{Op::add,     Op::sub, Op::mul, Op::udiv, Op::urem, Op::div, Op::bit_and,
                           Op::bit_xor, Op::shl, Op::sar, Op::eq,   Op::ne,   Op::lt,  Op::uge};
  constexpr std::array numbers{0, 1, 2, 4, 7, -1, -128, 255, 256, INT32_MIN};

  for (int round = 0; round < 400; ++round) {
    Type type = pick(types);
    const Bits argument = integer_bits(type, round % 2 == 0 ? pick(numbers) : random());
    begin(type, Type::i64);
    Value value = builder.parameter(0);
    Bits wanted = argument;
    for (int step = 0; step < 4; ++step) {
      const Op op = pick(ops);
      const Bits constant = integer_bits(type, pick(numbers));
      const Type result_type = is_comparison(op) ? Type::i32 : type;
      const auto result = evaluate(op, result_type, type, wanted, constant);
      if (!result) continue;
      value = builder.binary(op, value, builder.constant(type, constant));
      const bool is_signed = random() % 2 == 0;
      type = pick(types);
      value = builder.resize(type, value, is_signed);
      wanted = integer_bits(type, is_signed ? result->low : zero_extend(result->low, bit_width(result_type)));
    }
    Interpreter interpreter(finish(builder.resize(Type::i64, value, true)));
    ASSERT_THAT(interpreter.call("f", {argument}), ElementsAre(wanted)) << "round " << round;
  }
}

TEST_F(Building, StructuredControlFlowAndDeadCode) {
  begin(Type::i32, Type::i32);
  const VariableId power = builder.new_variable(Type::i32);
  builder.set(power, builder.integer(Type::i32, 1));
  builder.if_then(builder.binary(Op::lt, builder.parameter(0), builder.get(power)), [&] {
    builder.ret(builder.integer(Type::i32, -1));
    builder.set(power, builder.parameter(0));
  });
  builder.while_loop(
      [&] { return builder.binary(Op::lt, builder.get(power), builder.parameter(0)); },
      [&] { builder.set(power, builder.binary(Op::add, builder.get(power), builder.get(power))); });
  Interpreter interpreter(finish(builder.get(power)));
  EXPECT_THAT(interpreter.call("f", {i32(100)}), ElementsAre(i32(128)));
  EXPECT_THAT(interpreter.call("f", {i32(0)}), ElementsAre(i32(-1)));
}

}  // namespace
}  // namespace tessera::ir
