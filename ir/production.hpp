// What the generator tells the selector of each production.
#pragma once

#include <cstdint>

namespace tessera::ir {

/// How the selector makes one operand of an instruction.
struct OperandSpec {
  enum Kind : std::uint8_t {
    result,
    input,    ///< A subtree that is computed into a register first.
    stacked,  ///< A subtree that is computed onto the machine's stack first.
    form,     ///< A subtree that becomes part of the instruction.
    value,    ///< That of the node itself.
    temporary,
  };
  static constexpr std::uint8_t not_fixed = 0xFF;

  /// From the rule's root to the node: two bits a step, lowest first, each an operand's position plus 1.
  std::uint16_t path;
  Kind kind;
  std::uint8_t nonterminal;
  std::uint8_t fixed_register;
  bool may_be_in_frame;
  bool is_tied;
};

struct Production {
  std::uint64_t clobbers;  ///< A bit for each register.
  std::uint32_t first_operand;
  std::uint16_t operand_count;
  std::uint16_t rule;
  std::uint16_t cost;
  bool has_early_result;
  bool is_silent;  ///< It needs no instruction.
};

}  // namespace tessera::ir
