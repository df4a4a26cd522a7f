#include "codegen/allocate/allocation_checker.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

using ir::Type;
using enum RegOperand::Role;

constexpr Reg r0{0};
constexpr Reg r1{1};
constexpr Reg preserved{2};
constexpr Reg a{physical_limit};
constexpr Reg b{physical_limit + 1};
constexpr ir::SlotId slot{0};

/// Writes a function of one block, and its allocation, side by side.
class AllocationCheckerTest : public testing::Test {
 protected:
  struct Operand {
    RegOperand::Role role;
    Reg value;
    Reg home;
  };

  AllocationCheckerTest() {
    for (MachineFunction* function : {&before_, &after}) {
      function->blocks = {{Label{0}}};
      function->label_symbols.resize(1);
    }
  }

  void add(std::initializer_list<Operand> operands, Instruction::Kind kind = Instruction::plain) {
    const std::uint32_t number = before_.instructions.size();
    before_.instructions.push_back({{0, Type::i64, Type::none},
                                    kind,
                                    false,
                                    static_cast<std::uint16_t>(operands.size()),
                                    static_cast<std::uint32_t>(before_.registers.size()),
                                    0});
    for (const auto& [role, value, home] : operands) {
      before_.registers.push_back({value, role, Type::i64});
      after.registers.push_back({home, role, Type::i64});
    }
    steps_.emplace_back([=](AllocationChecker& checker) { checker.on_instruction(number, true); });
  }
  void store(Reg reg, Type type = Type::i64) {
    steps_.emplace_back([=](AllocationChecker& checker) { checker.on_store(slot, reg, type); });
  }
  void load(Reg reg) {
    steps_.emplace_back([=](AllocationChecker& checker) { checker.on_load(reg, slot, Type::i64); });
  }

  std::string fault() const {
    AllocationChecker checker(before_);
    checker.begin_block();
    for (const auto& step : steps_) step(checker);
    try {
      checker.check(after, mask_of(preserved));
    } catch (const InternalError& error) {
      return error.what();
    }
    return "";
  }
  void expect_fault(const char* cause) const { EXPECT_THAT(fault(), testing::HasSubstr(cause)); }

  MachineFunction after;

 private:
  MachineFunction before_;
  std::vector<std::function<void(AllocationChecker&)>> steps_;
};

TEST_F(AllocationCheckerTest, FollowsCopiesAndSpills) {
  add({{definition, a, r0}});
  add({{definition, b, r1}, {use, a, r0}}, Instruction::copy);
  store(r1);
  add({}, Instruction::call);
  load(r0);
  add({{use, b, r0}});
  EXPECT_EQ(fault(), "");
}

TEST_F(AllocationCheckerTest, FindsAValueThatACallDestroys) {
  add({{definition, a, r0}});
  add({}, Instruction::call);
  add({{use, a, r0}});
  expect_fault("overwritten");
}

TEST_F(AllocationCheckerTest, FindsAStaleSpill) {
  add({{definition, a, r0}});
  store(r0);
  add({{definition, a, r0}, {use, a, r0}});
  load(r1);
  add({{use, a, r1}});
  expect_fault("put elsewhere");
}

TEST_F(AllocationCheckerTest, FindsANarrowSpill) {
  add({{definition, a, r0}});
  store(r0, Type::i32);
  load(r0);
  add({{use, a, r0}});
  expect_fault("only a part");
}

TEST_F(AllocationCheckerTest, FindsAValueThatOnlyTheNextRoundMisses) {
  add({{use, a, r0}});
  add({{definition, b, r0}});
  EXPECT_EQ(fault(), "");
  after.edges.push_back({Label{0}, Label{0}});
  expect_fault("overwritten");
}

TEST_F(AllocationCheckerTest, FindsAnEarlyResultOnAnOperand) {
  add({{early_definition, b, r0}, {use, a, r0}});
  expect_fault("writes first");
}

TEST_F(AllocationCheckerTest, FindsAPreservedRegisterThatIsNotSaved) {
  add({{definition, a, preserved}});
  expect_fault("never saves");
  after.frame.saved_registers = mask_of(preserved);
  EXPECT_EQ(fault(), "");
}

}  // namespace
}  // namespace tessera::codegen
