#include "stack_machine.hpp"

#include <gmock/gmock.h>

#include "c_module.hpp"
#include "evaluator.hpp"
#include "ir/interpreter/interpreter.hpp"

namespace tessera::testing {
namespace {

using targets::stack_machine::target;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// `source` defines `int f(int)`.
void expect_agreement(const std::string& source, std::int32_t at_ten) {
  for (const auto matcher : {codegen::MatcherKind::tables, codegen::MatcherKind::dp}) {
    Evaluator evaluator(listing_of(source, target(), matcher));
    ir::Interpreter interpreter(module_of(source, target()));
    for (const std::int32_t argument : {10, 0, 1, 2, 7, 13}) {
      const std::int32_t result = evaluator.call("f", argument);
      const ir::Bits expected = interpreter.call("f", {ir::integer_bits(ir::Type::i32, argument)}).at(0);
      EXPECT_EQ(result, static_cast<std::int32_t>(expected.low)) << "f(" << argument << ")";
      EXPECT_TRUE(argument != 10 || result == at_ten) << "f(10) is " << result;
    }
  }
}

TEST(StackMachine, RunsLoops) {
  expect_agreement(R"(
    int f(int n) {
      int sum = 0;
      for (int i = 1; i <= n; i++)
        for (int j = i; j > 0; j -= 2) sum += i * j % 7;
      while (n-- > 5) sum = sum * 3 - n;
      return sum;
    })",
                   18409);
}

TEST(StackMachine, RunsCallsAndRecursion) {
  expect_agreement(R"(
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    static int ackermann(int m, int n) {
      return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    }
    static int is_odd(unsigned n);
    static int is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
    static int is_odd(unsigned n) { return n != 0 && is_even(n - 1); }
    static int (*const table[])(unsigned) = {is_even, is_odd};
    int f(int n) {
      is_even(3);
      return fibonacci(n) * 1000 + ackermann(2, n) * 10 + table[n % 3 > 0](n + 1);
    })",
                   55231);
}

TEST(StackMachine, KeepsBigEndianMemory) {
  expect_agreement(R"(
    struct pair { short tag; char name[6]; int value; };
    static struct pair first = {-2, "tile", 0x01020304};
    int f(int n) {
      struct pair copy = first;
      copy.value += n;
      unsigned char *bytes = (unsigned char *)&copy.value;
      return bytes[0] * 1000 + bytes[3] + copy.tag + copy.name[n % 4];
    })",
                   1120);
}

TEST(StackMachine, RunsSwitchesAndArraysOfVariableLength) {
  expect_agreement(R"(
    static int pick(int n) {
      switch (n) {
        case 0: return 5; case 1: return 7; case 2: case 3: return 11; case 5: return 13;
        case 9 ... 12: return 17; case 1000: return 19; default: return 1;
      }
    }
    int f(int n) {
      int values[n + 1], sum = 0;
      for (int i = 0; i <= n; i++) values[i] = pick(i);
      for (int i = 0; i <= n; i++) sum += values[i];
      return sum;
    })",
                   85);
}

TEST(StackMachine, GetsWhatItLacksFromTheSharedExpansions) {
  expect_agreement(R"(
    int f(int n) {
      char narrow = n * 100;
      return -n + ~n + __builtin_popcount(n * 1001) + (narrow == -24) + (unsigned char)narrow;
    })",
                   219);
}

TEST(StackMachine, ComputesWideIntegersInPairs) {
  expect_agreement(R"(
    static long long total;
    int f(int n) {
      total = 0xFFFFFFF0;
      for (long long step = -3; step < n; step++) total += (step << 29) + 7;
      switch (total >> 32) { case 5: n++; }
      return (total >> 28) + ((unsigned char *)&total)[7] + (total > 0x100000000) + n;
    })",
                   181);
}

TEST(StackMachine, UsesItsCombinedInstructions) {
  EXPECT_THAT(listing_of("int f(int n) { n += 3; return n; }", target()), HasSubstr("bump 3"));
}

TEST(StackMachine, RefusesWhatItCannotDo) {
  EXPECT_THAT([] { listing_of("int f(int n) { long long wide = n; return wide * wide >> 40; }", target()); },
              ThrowsMessage<InputError>(HasSubstr("in function 'f': the stack machine")));
}

}  // namespace
}  // namespace tessera::testing
