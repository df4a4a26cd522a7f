#pragma once

#include <bit>

#include "codegen/target.hpp"

namespace tessera::codegen {

/// A register as an action sees it.
struct Register {
  std::uint8_t id;
  std::uint8_t number;  ///< As encodings have it.
  std::uint8_t size;    ///< In bytes; it picks the register's name.
};

/// Hands the operands of one instruction to its generated action, in order.
class OperandReader {
 public:
  explicit OperandReader(const Target& target) : target_(target) {}

  Register next_register() {
    const RegOperand& operand = *registers_++;
    return make_register(operand.reg, operand.type);
  }
  void skip_register() { ++registers_; }
  bool next_is_in_frame() const { return registers_->is_in_frame; }
  /// The frame offset of a register operand that lives there.
  std::int64_t next_in_frame() { return function_->frame.slots[ir::SlotId{index(registers_++->reg)}].offset; }

  std::int64_t next_integer() { return *values_++; }
  Form next_form() { return std::bit_cast<Form>(static_cast<std::uint32_t>(next_integer())); }
  Label next_label() { return static_cast<Label>(next_integer()); }
  SymbolAddress next_symbol() { return std::bit_cast<SymbolAddress>(next_integer()); }
  std::int64_t next_slot() {
    const auto address = std::bit_cast<SlotAddress>(next_integer());
    return function_->frame.slots[address.id].offset + address.offset;
  }

  Register frame() const { return make_register(function_->frame.base, target_.info.layout.pointer); }
  static Register resize(Register reg, std::int64_t size) {
    return {reg.id, reg.number, static_cast<std::uint8_t>(size)};
  }

 protected:
  const Target& target() const { return target_; }

  void start_reading(const MachineFunction& function, const Instruction& instruction) {
    function_ = &function;
    registers_ = function.registers.data() + instruction.first_register;
    values_ = function.values.data() + instruction.first_value;
  }

 private:
  Register make_register(Reg reg, ir::Type type) const {
    return {static_cast<std::uint8_t>(reg), target_.registers[index(reg)].number,
            static_cast<std::uint8_t>(byte_width(type))};
  }

  const Target& target_;
  const MachineFunction* function_ = nullptr;
  const RegOperand* registers_ = nullptr;
  const std::int64_t* values_ = nullptr;
};

}  // namespace tessera::codegen
