// What the generator tells the peephole pass of a machine's rules.
#pragma once

#include <array>
#include <cstdint>

namespace tessera::ir {

/// A bit for each peephole rule.
using PeepholeMask = std::uint64_t;
inline constexpr unsigned peephole_limit = 64;

struct RuleTraits {
  enum Kind : std::uint8_t {
    plain,    ///< It changes only the flags and the registers that it lists.
    barrier,  ///< It may change memory, or anything else.
    branch,
    jump,
    exit,  ///< It names no label, and the next instruction does not follow it.
  };

  Kind kind = plain;
  std::uint16_t production = 0;  ///< One of its own.
  /// The peephole rules in which it can be the earlier, and the later, instruction.
  std::array<PeepholeMask, 2> steps{};
  /// Those in which it can be the first form within that instruction.
  std::array<PeepholeMask, 2> inner_steps{};
};

struct PeepholeRule {
  enum Relation : std::uint8_t {
    then,    ///< The two are neighbours, and both are replaced.
    over,    ///< The same, and the earlier one branches to just after the later.
    behind,  ///< The two are neighbours, and the later one is replaced.
    since,   ///< The same, but `plain` instructions that spare the earlier one's registers may come between.
  };

  Relation relation;
  bool touches_memory;
  std::array<bool, 2> has_inner_step;
};

}  // namespace tessera::ir
