#pragma once

#include "codegen/target.hpp"

namespace tessera::codegen {

/// Checks that the allocated code reads, at each operand, the value that the code before allocation read
/// there. It uses none of the allocator's analyses.
///
/// It goes backward with a set of needs, each of the form "this value is in that place". An operand adds one,
/// copies and spills rewrite them, and a definition must meet those for its value and disturb no other.
class AllocationChecker {
 public:
  /// Takes the function before it is allocated.
  explicit AllocationChecker(const MachineFunction& function);

  // What the allocator does, in order. `instruction` is a number from before allocation.
  void begin_block() { steps_.emplace_back(); }
  /// A copy or a constant that it drops keeps its meaning.
  void on_instruction(std::uint32_t instruction, bool is_kept) {
    steps_.back().push_back({is_kept ? Step::kept : Step::dropped, instruction});
  }
  void on_load(Reg reg, ir::SlotId slot, ir::Type type) { add_move(place_of(reg), place_of(slot), type); }
  void on_store(ir::SlotId slot, Reg reg, ir::Type type) { add_move(place_of(slot), place_of(reg), type); }
  void on_remake(Reg reg, std::uint32_t instruction) {
    add_move(place_of(reg), {Place::constant, instruction}, instructions_[instruction].form.type);
  }

  /// Throws `InternalError`.
  void check(const MachineFunction& allocated, RegMask preserved);

 private:
  struct Place {
    enum Kind : std::uint8_t { reg, slot, constant };

    Kind kind;
    std::uint32_t number;  ///< For a constant, of the instruction that makes it.

    auto operator<=>(const Place&) const = default;
  };

  struct Need {
    Reg value;
    Place place;
    unsigned bits;

    auto operator<=>(const Need&) const = default;
  };
  using Needs = std::vector<Need>;

  struct Step {
    enum Kind : std::uint8_t { kept, dropped, move };

    Kind kind;
    std::uint32_t instruction = 0;
    Place to{};
    Place from{};
    unsigned bits = 0;
  };

  class Walk;

  static Place place_of(Reg reg) { return {Place::reg, index(reg)}; }
  static Place place_of(ir::SlotId slot) { return {Place::slot, index(slot)}; }
  void add_move(Place to, Place from, ir::Type type) {
    steps_.back().push_back({Step::move, 0, to, from, bit_width(type)});
  }

  std::vector<Instruction> instructions_;
  std::vector<RegOperand> registers_;
  std::vector<std::vector<Step>> steps_;  ///< By block.
};

}  // namespace tessera::codegen
