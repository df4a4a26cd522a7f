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
  Form next_form() { return form_in(next_integer()); }
  Label next_label() { return static_cast<Label>(next_integer()); }
  SymbolAddress next_symbol() { return std::bit_cast<SymbolAddress>(next_integer()); }
  std::int64_t next_slot() {
    const auto address = std::bit_cast<SlotAddress>(next_integer());
    return function_->frame.slots[address.id].offset + address.offset;
  }

  /// A peephole rule reads the operands of two instructions, and reports whether its guard holds.
  std::int64_t open_earlier() {
    later_ = values_[1];
    return open(values_[0]);
  }
  std::int64_t open_later() { return open(later_); }
  std::int64_t approve(std::int64_t holds) {
    is_approved_ = holds != 0;
    return holds;
  }
  bool is_approved() const { return is_approved_; }

  Register frame() const { return make_register(function_->frame.base, target_.info.layout.pointer); }
  static Register resize(Register reg, std::int64_t size) {
    return {reg.id, reg.number, static_cast<std::uint8_t>(size)};
  }

 protected:
  const Target& target() const { return target_; }

  void start_reading(const MachineFunction& function, const Instruction& instruction) {
    function_ = &function;
    move_to({instruction.first_register, instruction.first_value});
  }

 private:
  void move_to(OperandPlaces places) {
    registers_ = function_->registers.data() + places.first_register;
    values_ = function_->values.data() + places.first_value;
  }

  std::int64_t open(std::int64_t places) {
    move_to(std::bit_cast<OperandPlaces>(places));
    return places;
  }

  Register make_register(Reg reg, ir::Type type) const {
    return {static_cast<std::uint8_t>(reg), target_.registers[index(reg)].number,
            static_cast<std::uint8_t>(byte_width(type))};
  }

  const Target& target_;
  const MachineFunction* function_ = nullptr;
  const RegOperand* registers_ = nullptr;
  const std::int64_t* values_ = nullptr;
  std::int64_t later_ = 0;
  bool is_approved_ = false;
};

}  // namespace tessera::codegen
