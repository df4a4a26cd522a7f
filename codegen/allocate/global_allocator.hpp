#pragma once

#include "codegen/allocate/splitter.hpp"

namespace tessera::codegen {

/// Gives each global value one register for its whole life. In an optimised function, one that cannot have
/// that gets a register for the parts of its life where that pays. The others are marked as living in the
/// frame.
class GlobalAllocator {
 public:
  GlobalAllocator(const Target& target, MachineFunction& function, Lifetimes& lifetimes, RegMask preserved)
      : target_(target), function_(function), lifetimes_(lifetimes), preserved_(preserved) {}

  void run();

 private:
  void allocate(Reg value);
  /// Whether a plan costs less than `rival`.
  bool split(Reg value, RegMask candidates, float rival);
  void share_slot(Reg value);
  Reg choose(Reg value, RegMask free) const;
  Reg best_partner(Reg value, RegMask free) const;
  RegMask untouched() const { return preserved_ & ~lifetimes_.written; }

  const Target& target_;
  MachineFunction& function_;
  Lifetimes& lifetimes_;
  RegMask preserved_;
  Pressure pressure_{target_, function_, lifetimes_};
  LiveRange range_{function_, lifetimes_, pressure_};
  Splitter splitter_{function_, lifetimes_, pressure_, range_};
  std::vector<std::pair<float, Reg>> queue_;
  std::vector<ir::SlotId> shared_slots_;
  std::vector<std::uint64_t> slots_taken_;  ///< By block: a bit for each of `shared_slots_`.
};

}  // namespace tessera::codegen
