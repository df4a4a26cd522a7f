#include "codegen/emit/encoder.hpp"

#include <algorithm>

#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

constexpr std::int64_t far_away = INT32_MAX;
/// A branch this near has its shortest form already, on any machine that is likely to be described.
constexpr std::int64_t shortest_reach = 120;

}  // namespace

void Encoder::encode(const MachineFunction& function) {
  write_draft(function);
  move_labels(function);
  if (branches_.empty()) return;
  for (int round = 0; round < 2 && shorten_branches(function); ++round) move_labels(function);
  if (target().block_alignment() > 1) move_labels(function, true);
  write_final(function);
  move_marks();
}

std::uint32_t Encoder::size_of(const MachineFunction& function, const Instruction& instruction) {
  rewind(0);
  relocations_.clear();
  label_offsets_.resize(function.label_symbols.size());
  return run(function, instruction, far_away);
}

std::int64_t Encoder::distance_for(const Instruction& instruction) const {
  const auto after = std::ranges::upper_bound(branches_, &instruction, {}, &Branch::instruction);
  return after != branches_.begin() && after[-1].instruction == &instruction ? after[-1].told_distance : 0;
}

/// Returns the size of the instruction.
std::uint32_t Encoder::run(const MachineFunction& function, const Instruction& instruction,
                           std::int64_t distance) {
  instruction_start_ = size();
  distance_from_start_ = distance;
  start_reading(function, instruction);
  target().encode(*this, instruction.form);
  return size() - instruction_start_;
}

void Encoder::write_draft(const MachineFunction& function) {
  rewind(0);
  relocations_.clear();
  branches_.clear();
  block_draft_starts_.clear();
  label_offsets_.resize(function.label_symbols.size());
  marks_.clear();
  Note note{.frame_state = entry_state};

  for (const MachineBlock& block : function.blocks) {
    if (const std::uint32_t most = std::min(target().loop_padding_limit, target().block_alignment() - 1);
        block.is_aligned && most > 0) {
      const std::uint32_t start = size();
      // The padding runs after all that stands before it, which may be a prologue.
      note.frame_state = function.instructions[block.first].note.frame_state;
      marks_.push_back({start, note});
      branches_.push_back(
          {function.instructions.data() + block.first, Label::none, start, most, most, start, 0});
      for (std::uint32_t count = 0; count < most; ++count) byte(0);
    }
    block_draft_starts_.push_back(size());
    for (std::uint32_t at = block.first; at < block.end; ++at) {
      const Instruction& instruction = function.instructions[at];
      const std::uint32_t start = size();
      if (instruction.note != note) marks_.push_back({start, note = instruction.note});
      const std::size_t relocation_count = relocations_.size();
      last_label_ = Label::none;
      const std::uint32_t length = run(function, instruction, far_away);
      if (last_label_ == Label::none) continue;
      relocations_.resize(relocation_count);
      branches_.push_back({&instruction, last_label_, start, length, length, start, far_away});
    }
  }
}

bool Encoder::shorten_branches(const MachineFunction& function) {
  const std::size_t draft_size = size();
  const std::size_t relocation_count = relocations_.size();
  bool is_shorter = false;
  for (Branch& branch : branches_) {
    if (std::abs(branch.distance) < shortest_reach) continue;
    branch.distance = std::int64_t{label_offsets_[branch.target]} - branch.start;
    const std::uint32_t former =
        std::exchange(branch.size, run(function, *branch.instruction, branch.distance));
    if (branch.size > former) throw InternalError("a branch's encoding grows as its label gets nearer");
    is_shorter |= branch.size < former;
    rewind(draft_size);
  }
  relocations_.resize(relocation_count);
  return is_shorter;
}

void Encoder::move_labels(const MachineFunction& function, bool settles_padding) {
  std::uint32_t saved = 0;
  auto branch = branches_.begin();
  const auto pass_branches_before = [&](std::uint32_t draft_offset) {
    for (; branch != branches_.end() && branch->draft_start < draft_offset; ++branch) {
      branch->start = branch->draft_start - saved;
      if (settles_padding && branch->target == Label::none) {
        const std::uint32_t needed = -branch->start & (target().block_alignment() - 1);
        branch->size = needed <= branch->draft_size ? needed : 0;
      }
      saved += branch->draft_size - branch->size;
    }
  };
  for (std::size_t block = 0; block < function.blocks.size(); ++block) {
    pass_branches_before(block_draft_starts_[block]);
    label_offsets_[function.blocks[block].label] = block_draft_starts_[block] - saved;
  }
  pass_branches_before(UINT32_MAX);
}

void Encoder::move_marks() {
  std::uint32_t saved = 0;
  auto branch = branches_.begin();
  for (Mark& mark : marks_) {
    for (; branch != branches_.end() && branch->draft_start < mark.offset; ++branch)
      saved += branch->draft_size - branch->size;
    mark.offset -= saved;
  }
}

void Encoder::write_final(const MachineFunction& function) {
  draft_.assign(buffer_.data(), at_);
  draft_relocations_.swap(relocations_);
  relocations_.clear();
  rewind(0);

  std::size_t copied = 0;
  auto relocation = draft_relocations_.begin();
  const auto copy_until = [&](std::size_t draft_offset) {
    for (; relocation != draft_relocations_.end() && relocation->offset < draft_offset; ++relocation) {
      relocations_.emplace_back(*relocation).offset -= copied - size();
    }
    append(draft_.data() + copied, draft_offset - copied);
  };
  for (Branch& branch : branches_) {
    copy_until(branch.draft_start);
    first_distance_.reset();
    if (branch.target == Label::none) {
      pad(branch.size);
    } else if (run(function, *branch.instruction, branch.distance) != branch.size) {
      throw InternalError("the size of a branch's encoding depends on 'offset', and not only on 'distance'");
    }
    branch.told_distance = first_distance_.value_or(0);
    copied = branch.draft_start + branch.draft_size;
  }
  copy_until(draft_.size());
}

void Encoder::pad(std::uint32_t size) {
  const auto& no_ops = target().no_ops;
  while (size > 0) {
    std::uint32_t length = std::min<std::uint32_t>(size, no_ops.size());
    while (length > 0 && no_ops[length - 1] == 0) --length;
    if (length == 0) throw InputError("this target's 'no_ops' cannot fill the room before a loop");
    bytes(length, no_ops[length - 1]);
    size -= length;
  }
}

void Encoder::append(const Byte* first, std::size_t count) {
  if (size() + count + sizeof(std::uint64_t) >= buffer_.size()) grow(count);
  at_ = std::copy_n(first, count, at_);
}

void Encoder::grow(std::size_t room) {
  const std::size_t used = size();
  buffer_.resize(2 * buffer_.size() + room + 256);
  rewind(used);
  limit_ = buffer_.data() + buffer_.size() - sizeof(std::uint64_t);
}

}  // namespace tessera::codegen
