// Register allocation takes linear time, in three steps:
//
// 1. `Lifetimes` finds where each virtual register occurs and where the machine's own registers are busy.
// 2. `GlobalAllocator` gives the values that live across blocks or calls one register each, heaviest first,
//    or leaves them in the frame. At every instruction it leaves a register free for each operand.
// 3. `LocalAllocator` walks forward, gives the short-lived values what is left, and adds the spill code.
//
// Instruction N reads at point 2N and writes at point 2N + 1.
#pragma once

#include <vector>

#include "codegen/target.hpp"

namespace tessera::codegen {

using Point = std::uint32_t;

struct Lifetime {
  static constexpr std::uint32_t no_occurrence = UINT32_MAX;

  std::uint32_t first_occurrence = no_occurrence;  ///< An index of `MachineFunction::registers`.
  Point last = 0;
  std::uint32_t region = 0;  ///< The run of instructions without a call or a block's end that holds `last`.
  float weight = 0;          ///< Its occurrences, with those in loops counting more.
  Reg hint = Reg::none;      ///< A register that it is copied to or from.
  Reg home = Reg::none;      ///< The machine's register, once it has one.
  ir::SlotId slot = ir::SlotId::none;
  bool is_global = false;
  bool is_in_frame = false;
};

struct Occurrence {
  std::uint32_t next;  ///< Of the same virtual register.
  Point point;
  std::uint32_t block;
};

struct BlockUsage {
  RegMask throughout = 0;  ///< Busy at every point, though `Lifetimes::busy` does not say so.
  RegMask anywhere = 0;    ///< Busy or kept free at some point.
  float weight = 1;
};

struct Lifetimes {
  void analyse(const Target& target, const MachineFunction& function, RegMask preserved);

  /// The register that a value would best be given, or `none`.
  Reg preferred(const Lifetime& lifetime) const;

  IdVector<Reg, Lifetime> of;
  std::vector<Occurrence> occurrences;  ///< Parallel to `MachineFunction::registers`.
  std::vector<RegMask> busy;            ///< By point.
  std::vector<RegMask> kept_free;       ///< By instruction.
  std::vector<BlockUsage> blocks;
  IdVector<Label, std::uint32_t> block_of_label;
  /// The machine's registers that the function writes.
  RegMask written = 0;
};

}  // namespace tessera::codegen
