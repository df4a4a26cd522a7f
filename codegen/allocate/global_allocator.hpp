#pragma once

#include "codegen/allocate/lifetimes.hpp"

namespace tessera::codegen {

/// Gives each global value a register for its whole life, or marks it as living in the frame. It finds where
/// a value is live by walking back from its uses, and gives up as soon as no register is left.
class GlobalAllocator {
 public:
  GlobalAllocator(const Target& target, const MachineFunction& function, Lifetimes& lifetimes,
                  RegMask preserved)
      : target_(target), function_(function), lifetimes_(lifetimes), preserved_(preserved) {}

  void run();

 private:
  struct Segment {
    std::uint32_t block;
    Point first;
    Point end;
  };

  /// What the walk for one value knows of a block. A field counts only if it names that value.
  struct Visit {
    Reg occurs = Reg::none;
    Reg is_live_out = Reg::none;
    Point last_occurrence = 0;
  };

  void find_predecessors();
  RegMask free_registers(Reg value, RegMask candidates);
  RegMask add_segment(std::uint32_t block, Point first, Point end);
  Reg choose(const Lifetime& lifetime, const RegisterClass& home, RegMask free) const;
  void occupy(Reg reg);

  const Target& target_;
  const MachineFunction& function_;
  Lifetimes& lifetimes_;
  RegMask preserved_;

  std::vector<std::uint32_t> first_predecessor_;
  std::vector<std::uint32_t> predecessors_;
  std::vector<std::pair<float, Reg>> queue_;
  std::vector<Visit> visits_;
  std::vector<std::uint32_t> pending_blocks_;
  std::vector<Segment> segments_;
  std::vector<std::uint32_t> whole_blocks_;
  std::int64_t steps_left_ = 0;
};

}  // namespace tessera::codegen
