#pragma once

#include "codegen/allocate/lifetimes.hpp"

namespace tessera::codegen {

/// How many registers each class can spare at each point, beyond those for the short-lived values and for the
/// operands of global values that have none.
class Pressure {
 public:
  Pressure(const Target& target, const MachineFunction& function, Lifetimes& lifetimes)
      : target_(target), function_(function), lifetimes_(lifetimes) {}

  void analyse();
  /// The other members speak of values of this one's class.
  void turn_to(Reg value);

  /// Takes a global value's operands out of the count, or with a `change` of -1 puts one back.
  void excuse(std::uint32_t occurrence, int change = 1);
  /// The registers that the value cannot have at some point from `first` up to `end`.
  RegMask blocked(std::uint32_t block, Point first, Point end) const;
  RegMask blocked(std::uint32_t block) const;
  void occupy(std::uint32_t block, Point first, Point end, Reg reg);
  void occupy(std::uint32_t block, Reg reg);

 private:
  struct BlockSpare {
    std::int16_t least;  ///< Of its points.
    std::int16_t taken;  ///< From each of its points, though they do not say so.
  };

  struct Class {
    RegMask members;
    bool is_used;
    std::vector<std::int16_t> spare;  ///< By point.
    std::vector<BlockSpare> blocks;
  };

  void count_values(std::size_t point_count);
  Class& class_of(Reg value) { return classes_[target_.class_number(function_.register_types[value])]; }

  const Target& target_;
  const MachineFunction& function_;
  Lifetimes& lifetimes_;
  std::vector<Class> classes_;
  std::vector<RegMask> busy_anywhere_;  ///< By block.
  Class* own_ = nullptr;
  /// Those that share registers with it, and itself.
  std::vector<Class*> related_;
};

}  // namespace tessera::codegen
