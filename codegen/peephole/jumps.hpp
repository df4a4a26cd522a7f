#pragma once

#include "codegen/target.hpp"

namespace tessera::codegen {

/// The label of a branch or a jump that the selector made.
Label target_of(const Instruction& instruction, const MachineFunction& function, const Target& target);

/// What needs no knowledge of the machine. Allocation leaves blocks that are empty or only jump, because
/// their copies went away.
class Jumps {
 public:
  Jumps(const Target& target, MachineFunction& function) : target_(target), function_(function) {}

  /// Sends branches to where control really goes, and takes out of the blocks what nothing reaches and the
  /// jumps to the next instruction.
  void shorten();
  /// Marks the heads of hot innermost loops.
  void align_loops();

  // After `shorten`

  /// Whether control can come to the block other than from the instruction before it.
  bool is_entered(std::size_t block) const { return is_entered_[block] != 0; }
  /// Whether the label stands just after the block.
  bool follows(Label label, std::size_t block) const {
    return positions_[label] > block && positions_[label] <= next_code_[block];
  }

 private:
  void find_destinations();
  void redirect_branches();
  void remove_unreached();
  void remove_idle_jumps();
  void number_blocks();
  /// Calls `visit(instruction, position of its label's block)` for the block's branches and jumps.
  template <class Visit>
  void for_each_branch(const MachineBlock& block, Visit visit);
  ir::RuleTraits::Kind kind_at(std::uint32_t at) const {
    return target_.rule_traits[function_.instructions[at].form.rule].kind;
  }

  const Target& target_;
  MachineFunction& function_;
  IdVector<Label, std::uint32_t> positions_;
  // By the position of a block
  std::vector<std::uint32_t> destinations_;
  std::vector<std::uint32_t> next_code_;
  std::vector<std::uint8_t> is_reached_;
  std::vector<std::uint8_t> is_entered_;
  std::vector<std::uint32_t> loop_ends_;
  std::vector<std::uint32_t> pending_;
};

}  // namespace tessera::codegen
