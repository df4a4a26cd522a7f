#pragma once

#include <boost/container/small_vector.hpp>

#include "codegen/allocate/allocation_checker.hpp"
#include "codegen/allocate/lifetimes.hpp"
#include "codegen/select/selector.hpp"

namespace tessera::codegen {

/// Replaces every virtual register with one of the machine's or with a slot. A local value keeps one register
/// until something else needs it, and lives in the frame from then on. A value in the frame is loaded before
/// each instruction that cannot read it there, and stored after each that writes it.
class LocalAllocator {
 public:
  LocalAllocator(const Target& target, MachineFunction& function, Lifetimes& lifetimes, Forest& forest,
                 Selector& selector)
      : target_(target), function_(function), lifetimes_(lifetimes), forest_(forest), selector_(selector) {}

  /// `checker` may be null.
  void run(AllocationChecker* checker);

 private:
  /// A value of the frame, and the register that holds it for one instruction.
  struct Visitor {
    Reg value;
    Reg reg;
  };

  void allocate(const Instruction& instruction);
  bool allocate_copy_with_frame(const Instruction& instruction);
  void make_way();
  void transfer(Transfer::When last);
  void allocate_uses(const Instruction& instruction);
  void allocate_definitions(const Instruction& instruction, RegOperand::Role role);
  void release_until(Point point);

  Reg place_definition(Reg value, Point from, Reg hint);
  Reg take_register(Reg value, RegMask excluded, RegMask unwelcome, std::initializer_list<Reg> hints);
  void evict(Reg reg);
  bool can_stay_in_frame(const RegOperand& operand) const;
  void use_in_frame(RegOperand& operand);
  ir::SlotId slot_of(Reg value);
  void load(Reg reg, Reg value);
  void store(Reg value, Reg reg);

  RegMask busy_at(Point point) const { return lifetimes_.busy[point] | busy_throughout_; }
  Reg home_of(Reg reg) const { return is_physical(reg) ? reg : lifetimes_.of[reg].home; }

  const Target& target_;
  MachineFunction& function_;
  Lifetimes& lifetimes_;
  Forest& forest_;
  Selector& selector_;

  AllocationChecker* checker_ = nullptr;
  std::vector<Instruction> input_;
  std::array<Reg, physical_limit> holders_{};
  std::size_t next_transfer_ = 0;
  RegMask held_ = 0;
  RegMask busy_throughout_ = 0;

  // Of the current instruction
  Point reading_ = 0;
  RegMask pinned_ = 0;
  boost::container::small_vector<Visitor, 8> loaded_;
  boost::container::small_vector<Visitor, 4> to_store_;
};

}  // namespace tessera::codegen
