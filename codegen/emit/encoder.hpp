#pragma once

#include <cstring>
#include <optional>
#include <vector>

#include "codegen/emit/operand_reader.hpp"

namespace tessera::codegen {

struct Relocation {
  std::uint64_t offset;
  std::uint32_t kind;
  ir::SymbolId symbol;  ///< `none` for a label of its own, `addend` bytes from the relocation.
  std::int64_t addend;
};

/// Runs the `enc` parts of a description's actions, and picks the shortest branches that reach.
///
/// It first encodes a function as if every label were far away. That gives an upper bound on each branch's
/// distance, and shortening branches only lowers those bounds, so every round is valid and two are enough.
/// Until then, the padding before a loop counts at its greatest size.
class Encoder : public OperandReader {
 public:
  /// Where the instructions' note changes.
  struct Mark {
    std::uint32_t offset;
    Note note;
  };

  explicit Encoder(const Target& target)
      : OperandReader(target), big_endian_(target.info.layout.big_endian) {}

  /// The results last until the next call. Offsets count from the function's start.
  void encode(const MachineFunction& function);
  std::string_view code() const { return {reinterpret_cast<const char*>(buffer_.data()), size()}; }
  std::span<const Relocation> relocations() const { return relocations_; }
  std::span<const Mark> marks() const { return marks_; }
  std::uint32_t offset_of(Label label) const { return label_offsets_[label]; }

  /// Of the instruction alone, with any label far away.
  std::uint32_t size_of(const MachineFunction& function, const Instruction& instruction);

  /// What `distance` first told the instruction; 0 if it is no branch.
  std::int64_t distance_for(const Instruction& instruction) const;

  // For actions

  void byte(std::int64_t value) {
    if (at_ >= limit_) grow();
    *at_++ = static_cast<Byte>(value);
  }

  /// The low `count` bytes, at most 8, in the machine's order.
  void bytes(std::int64_t count, std::uint64_t value) {
    if (at_ >= limit_) grow();
    count = std::clamp<std::int64_t>(count, 0, sizeof value);
    if (big_endian_) value = __builtin_bswap64(arithmetic::shift_left(value, 64 - 8 * count));
    std::memcpy(at_, &value, sizeof value);
    at_ += count;
  }

  void relocate(std::int64_t kind, SymbolAddress address, std::int64_t addend) {
    relocations_.push_back({size(), static_cast<std::uint32_t>(kind), address.id, address.offset + addend});
  }

  static SymbolAddress here() { return {ir::SymbolId::none}; }

  /// From the next byte to the label, or further in the same direction: for choosing an encoding.
  std::int64_t distance(Label) {
    const std::int64_t bound = distance_from_start_ - (size() - instruction_start_);
    if (!first_distance_) first_distance_ = bound;
    return bound;
  }
  /// From the next byte to the label, exactly.
  std::int64_t offset(Label label) {
    last_label_ = label;
    return std::int64_t{label_offsets_[label]} - size();
  }

 private:
  /// Unlike `char`, a store to it cannot alias the encoder's own members.
  enum class Byte : std::uint8_t {};

  /// Or, without a target, the padding before an instruction.
  struct Branch {
    const Instruction* instruction;
    Label target;
    std::uint32_t draft_start;
    std::uint32_t draft_size;
    std::uint32_t size;
    std::uint32_t start;
    std::int64_t distance;
    std::int64_t told_distance = 0;
  };

  void write_draft(const MachineFunction& function);
  bool shorten_branches(const MachineFunction& function);
  void move_labels(const MachineFunction& function, bool settles_padding = false);
  void move_marks();
  void pad(std::uint32_t size);
  void write_final(const MachineFunction& function);
  std::uint32_t run(const MachineFunction& function, const Instruction& instruction, std::int64_t distance);
  void append(const Byte* first, std::size_t count);
  void rewind(std::size_t size) { at_ = buffer_.data() + size; }
  void grow(std::size_t room = 0);
  std::size_t size() const { return at_ - buffer_.data(); }

  bool big_endian_;
  std::vector<Byte> buffer_;
  Byte* at_ = nullptr;
  Byte* limit_ = nullptr;  ///< There is room for a whole word at any place before it.
  std::vector<Relocation> relocations_;

  std::size_t instruction_start_ = 0;
  std::int64_t distance_from_start_ = 0;
  std::optional<std::int64_t> first_distance_;
  Label last_label_ = Label::none;

  std::vector<Mark> marks_;
  std::vector<Branch> branches_;
  std::vector<std::uint32_t> block_draft_starts_;
  IdVector<Label, std::uint32_t> label_offsets_;
  std::vector<Byte> draft_;
  std::vector<Relocation> draft_relocations_;
};

}  // namespace tessera::codegen
