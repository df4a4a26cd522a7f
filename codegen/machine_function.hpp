// A function as instructions. An instruction is a rule of the description with its operands; the rules of its
// operand nonterminals are nested in it as forms. Its registers and its other operands lie in two arrays, in
// the order in which the rule's action reads them. No condition flag lives from one instruction to the next.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "codegen/registers.hpp"
#include "ir/function.hpp"

namespace tessera::codegen {

enum class Label : std::uint32_t { none = UINT32_MAX };

/// A rule, and the types of the node that it matched.
struct Form {
  std::uint16_t rule;
  ir::Type type;
  ir::Type source;

  std::int64_t size() const { return byte_width(type); }
  std::int64_t source_size() const { return byte_width(source); }
};

/// A nested form is one of its instruction's values.
inline Form form_in(std::int64_t value) {
  return std::bit_cast<Form>(static_cast<std::uint32_t>(value));
}

/// The values of an instruction that a peephole rule made: one for each of the two that it stands for.
struct OperandPlaces {
  std::uint32_t first_register;
  std::uint32_t first_value;
};

/// A symbol or a slot, and an offset from it, as one operand.
template <class Id>
struct Displaced {
  Id id{};
  std::int32_t offset = 0;
};
using SymbolAddress = Displaced<ir::SymbolId>;
using SlotAddress = Displaced<ir::SlotId>;

struct RegOperand {
  enum Role : std::uint8_t {
    use,
    definition,
    early_definition,  ///< Written before all the uses are read.
  };

  Reg reg;  ///< The number of a slot if `is_in_frame`.
  Role role;
  ir::Type type;
  bool may_be_in_frame = false;
  bool is_in_frame = false;
};

/// How an unwinder finds the caller.
struct FrameState {
  /// The frame's top, where the stack pointer was before the call, is `offset` bytes above this register.
  Reg base = Reg::none;
  std::uint64_t offset = 0;
  /// Those whose values for the caller are in the frame.
  RegMask saved = 0;
};

// In `MachineFunction::frame_states`
inline constexpr unsigned body_state = 0;
inline constexpr unsigned entry_state = 1;

/// What holds when an instruction starts. Each has its own, so passes may move and drop them freely.
struct Note {
  static constexpr unsigned position_bits = 24;
  static constexpr unsigned state_bits = 8;

  std::uint32_t position : position_bits = 0;
  std::uint32_t frame_state : state_bits = body_state;

  bool operator==(Note other) const {
    return std::bit_cast<std::uint32_t>(*this) == std::bit_cast<std::uint32_t>(other);
  }
};

struct Instruction {
  enum Kind : std::uint8_t {
    plain,
    copy,      ///< From its second register to its first.
    constant,  ///< It sets its one register from nothing that can change.
    branch,    ///< It names a label.
    call,
    ret,
  };

  Form form;
  Kind kind;
  bool names_slot;
  /// After those that its action reads come those that it uses or clobbers without naming them.
  std::uint16_t register_count;
  std::uint32_t first_register;
  std::uint32_t first_value;
  Note note{};
};

struct MachineBlock {
  Label label;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  bool is_aligned = false;  ///< As a loop's head.
};

struct Edge {
  Label from;
  Label to;
};

struct FrameSlot {
  std::uint64_t size;
  std::uint32_t alignment;
  /// An argument in the caller's frame. Until the frame is laid out, `offset` counts from the first of them.
  bool is_incoming = false;
  std::int64_t offset = 0;  ///< From `FrameLayout::base`.
};

struct FrameLayout {
  /// It starts with the slots of the IR function.
  IdVector<ir::SlotId, FrameSlot> slots;
  /// The room at the stack pointer for the arguments of calls.
  std::uint64_t outgoing_size = 0;
  /// The room just below the incoming arguments, for those that a variadic function got in registers.
  std::uint64_t saved_arguments_size = 0;
  bool has_calls = false;
  bool has_dynamic_size = false;
  /// The registers that the function changes and its caller expects unchanged.
  RegMask saved_registers = 0;

  /// Those of a class that the frame needs for itself.
  RegMask reserved_registers = 0;

  Reg base = Reg::none;
  std::uint64_t size = 0;
};

struct MachineFunction {
  ir::SymbolId symbol = ir::SymbolId::none;
  bool calls_returns_twice = false;
  /// A jump may come in with other values in all registers.
  bool has_landing = false;

  std::vector<Instruction> instructions;
  std::vector<RegOperand> registers;
  std::vector<std::int64_t> values;

  std::vector<MachineBlock> blocks;
  std::vector<Edge> edges;
  /// `none` unless the label's address is taken.
  IdVector<Label, ir::SymbolId> label_symbols;
  /// The widest type that each virtual register holds.
  IdVector<Reg, ir::Type> register_types;
  FrameLayout frame;
  /// Of the IR's blocks, if the optimiser has guessed them.
  IdVector<Label, float> frequencies;

  /// What the notes name. The first position is that of the function itself; there may be none at all.
  std::vector<ir::Position> positions;
  std::vector<FrameState> frame_states;
  /// By register: how far below the frame's top it is saved.
  std::array<std::uint32_t, physical_limit> save_depths{};

  bool is_optimised() const { return !frequencies.empty(); }

  /// Starts another function in the same buffers.
  void reset(ir::SymbolId function) {
    symbol = function;
    calls_returns_twice = has_landing = false;
    instructions.clear();
    registers.clear();
    values.clear();
    blocks.clear();
    edges.clear();
    label_symbols.clear();
    frequencies.clear();
    positions.clear();
    frame_states.assign(1, {});
    register_types.assign(physical_limit, ir::Type::none);
    frame.slots.clear();
    frame = {std::move(frame.slots)};
  }

  std::span<const RegOperand> registers_of(const Instruction& instruction) const {
    return {registers.data() + instruction.first_register, instruction.register_count};
  }
};

}  // namespace tessera::codegen
