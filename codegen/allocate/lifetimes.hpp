// Register allocation takes linear time, in three steps:
//
// 1. `Lifetimes` finds where each virtual register occurs, and where the machine's own are busy.
// 2. `GlobalAllocator` gives the values that live across blocks or calls a register each, heaviest first, or
//    one for parts of their lives. It leaves enough for the short-lived values, and for reloading the others.
// 3. `LocalAllocator` walks forward, gives the short-lived values what is left, and adds the spill code.
//
// Instruction N reads at point 2N and writes at point 2N + 1.
#pragma once

#include <vector>

#include "codegen/target.hpp"

namespace tessera::codegen {

using Point = std::uint32_t;

struct Lifetime {
  static constexpr std::uint32_t none = UINT32_MAX;

  std::uint32_t first_occurrence = none;  ///< An index of `MachineFunction::registers`.
  std::uint32_t occurrence_count = 0;
  Point last = 0;
  std::uint32_t region = 0;  ///< The run of instructions without a call or a block's end that holds `last`.
  float weight = 0;          ///< Its occurrences, each as often as it runs.
  Reg hint = Reg::none;      ///< A register that it is copied to or from.
  Reg home = Reg::none;      ///< The machine's register, once it has one.
  ir::SlotId slot = ir::SlotId::none;
  /// Its only definition, if that can be run again in the place of a reload.
  std::uint32_t recipe = none;
  bool is_defined = false;
  bool is_global = false;
  bool is_in_frame = false;
};

struct Occurrence {
  std::uint32_t next;  ///< Of the same virtual register.
  Point point;
  std::uint32_t block;
  bool needs_register;  ///< Even if its value is in the frame. Only one use of a value at a point does.
};

/// A load or a store of a value that has a register for a part of its life.
struct Transfer {
  enum When : std::uint8_t { store_before, load_before, store_after };

  std::uint32_t instruction;
  When when;
  Reg value;
  Reg reg;
};

struct Lifetimes {
  void analyse(const Target& target, const MachineFunction& function, RegMask preserved);

  /// The register that a value would best be given, or `none`.
  Reg preferred(const Lifetime& lifetime) const;

  IdVector<Reg, Lifetime> of;
  std::vector<Occurrence> occurrences;  ///< Parallel to `MachineFunction::registers`.
  std::vector<RegMask> busy;            ///< By point.
  std::vector<RegMask> throughout;  ///< By block: busy at each of its points, though `busy` does not say so.
  std::vector<float> weights;       ///< By block.
  IdVector<Label, std::uint32_t> block_of_label;
  std::vector<Transfer> transfers;
  /// The machine's registers that the function writes.
  RegMask written = 0;
};

}  // namespace tessera::codegen
