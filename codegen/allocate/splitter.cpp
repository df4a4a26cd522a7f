#include "codegen/allocate/splitter.hpp"

#include <algorithm>
#include <numeric>

namespace tessera::codegen {
namespace {

constexpr float worthwhile_odds = 0.4F;

}  // namespace

float Splitter::plan(Reg value, Reg reg, Storing storing) {
  value_ = value;
  reg_ = reg;
  storing_ = storing;
  cost_ = 0;
  stretches_.clear();
  whole_blocks_.clear();
  held_occurrences_.clear();
  transfers_.clear();
  choose_borders();
  for (std::size_t number = 0; number < borders_.size(); ++number)
    walk(range_.parts()[number], borders_[number]);
  range_.budget.spend(8 * borders_.size());
  return cost_;
}

void Splitter::commit() {
  for (const Stretch& stretch : stretches_) pressure_.occupy(stretch.block, stretch.first, stretch.end, reg_);
  for (const std::uint32_t block : whole_blocks_) pressure_.occupy(block, reg_);
  for (const std::uint32_t number : held_occurrences_) function_.registers[number].reg = reg_;
  lifetimes_.transfers.insert(lifetimes_.transfers.end(), transfers_.begin(), transfers_.end());
}

bool Splitter::is_free(const Part& part, Point first, Point end) const {
  return !contains(pressure_.blocked(part.block, first, end), reg_);
}

/// Where a load for the successors goes: before the instructions that leave the block, or else before its
/// last.
std::uint32_t Splitter::first_exit(std::uint32_t block) const {
  const MachineBlock& code = function_.blocks[block];
  std::uint32_t at = code.end - 1;
  while (at > code.first && function_.instructions[at - 1].kind == Instruction::branch) --at;
  return at;
}

// The borders of blocks

void Splitter::choose_borders() {
  const std::span<const Part> parts = range_.parts();
  borders_.assign(parts.size(), {});
  for (std::size_t number = 0; number < parts.size(); ++number) {
    const Part& part = parts[number];
    const Point first = 2 * function_.blocks[part.block].first;
    // If the first instruction could not keep the register, it would need a second one.
    const Point span = part.first_occurrence != Lifetime::none && part.last > first ? 2 : 1;
    borders_[number].is_held_in =
        part.is_live_in &&
        (is_empty(part.block) ? !contains(part.blocked, reg_) : is_free(part, first, first + span));
  }
  if (storing_ == Storing::eagerly) estimate_use();

  // Each predecessor must have the value in the register at its end, or have room to load it there.
  for (std::size_t number = 0; number < parts.size(); ++number) {
    const auto can_give = [&](std::uint32_t block) {
      const Part& before = parts[range_.part_of(block)];
      if (is_empty(block) || (before.first_occurrence == Lifetime::none && !contains(before.blocked, reg_)))
        return true;
      return is_free(before, 2 * first_exit(block), 2 * function_.blocks[block].end);
    };
    Border& border = borders_[number];
    border.is_held_in =
        border.is_held_in && std::ranges::all_of(range_.predecessors(parts[number].block), can_give);
  }
  equalise_empty_blocks();

  for (std::size_t number = 0; number < parts.size(); ++number) {
    if (!parts[number].is_live_in) continue;
    for (const std::uint32_t block : range_.predecessors(parts[number].block)) {
      Border& before = borders_[range_.part_of(block)];
      (borders_[number].is_held_in ? before.is_wanted_out : before.is_stored_out) = true;
    }
  }
}

/// The odds that, from the start of a block, a use comes before the register is lost.
void Splitter::estimate_use() {
  const std::span<const Part> parts = range_.parts();
  by_block_.resize(parts.size());
  std::iota(by_block_.begin(), by_block_.end(), 0);
  std::ranges::sort(by_block_, std::greater(), [&](std::uint32_t number) { return parts[number].block; });
  for (int round = 0; round < 3; ++round) {
    for (const std::uint32_t number : by_block_) {
      const Part& part = parts[number];
      Border& border = borders_[number];
      const Point first = 2 * function_.blocks[part.block].first;
      float odds = 0;
      if (part.first_occurrence == Lifetime::none) {
        odds = contains(part.blocked, reg_) ? 0 : std::min(border.wanted_odds, 1.0F);
      } else if (border.is_held_in &&
                 (round > 0
                      ? border.odds_of_use > 0
                      : is_free(part, first, lifetimes_.occurrences[part.first_occurrence].point + 1))) {
        odds = 1;
      }
      const float gain = odds - std::exchange(border.odds_of_use, odds);
      if (gain == 0) continue;
      for (const std::uint32_t block : range_.predecessors(part.block))
        borders_[range_.part_of(block)].wanted_odds += gain * range_.odds(block, part.block);
    }
  }
  for (Border& border : borders_) border.is_held_in &= border.odds_of_use >= worthwhile_odds;
}

/// A block without instructions can neither load nor store.
void Splitter::equalise_empty_blocks() {
  const std::span<const Part> parts = range_.parts();
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t number = 0; number < parts.size(); ++number) {
      if (!parts[number].is_live_in) continue;
      for (const std::uint32_t block : range_.predecessors(parts[number].block)) {
        bool& before = borders_[range_.part_of(block)].is_held_in;
        bool& after = borders_[number].is_held_in;
        if (!is_empty(block) || before == after || (before && storing_ == Storing::eagerly)) continue;
        before = after = false;
        has_changed = true;
      }
    }
  }
}

// Within a block

void Splitter::walk(const Part& part, const Border& border) {
  const MachineBlock& code = function_.blocks[part.block];
  const bool is_lazy = storing_ == Storing::lazily;
  if (is_empty(part.block)) return;
  Walk walk{part,
            2 * code.first,
            border.is_held_in,
            border.is_held_in && is_lazy,
            {code.first, Transfer::store_before, value_, reg_}};
  if (part.first_occurrence == Lifetime::none && walk.is_held && border.is_wanted_out &&
      !contains(part.blocked, reg_)) {
    whole_blocks_.push_back(part.block);
    if (border.is_stored_out) release(walk);
    return;
  }
  if (walk.is_held) extend(walk, walk.cursor + 1);
  for (std::uint32_t next = part.first_occurrence;
       next != Lifetime::none && lifetimes_.occurrences[next].block == part.block;)
    next = visit_instruction(walk, next, border);

  if (!part.is_live_out) return;
  const bool reaches_end = border.is_wanted_out && walk.is_held && extend(walk, 2 * code.end);
  if (!reaches_end || border.is_stored_out) release(walk);
  if (reaches_end || !border.is_wanted_out) return;
  add_transfer(part, first_exit(part.block), Transfer::load_before);
  stretches_.push_back({part.block, 2 * first_exit(part.block), 2 * code.end});
}

/// Takes all the value's operands in one instruction, since a tied pair must stay together. Returns the next.
std::uint32_t Splitter::visit_instruction(Walk& walk, std::uint32_t first, const Border& border) {
  const std::vector<Occurrence>& occurrences = lifetimes_.occurrences;
  const std::uint32_t instruction = occurrences[first].point / 2;
  bool reads = false;
  bool writes = false;
  bool can_read_frame = lifetimes_.of[value_].recipe == Lifetime::none;
  Point start = 2 * instruction + 1;
  std::uint32_t next = first;
  for (; next != Lifetime::none && occurrences[next].point / 2 == instruction;
       next = occurrences[next].next) {
    const RegOperand& operand = function_.registers[next];
    (operand.role == RegOperand::use ? reads : writes) = true;
    can_read_frame &= operand.may_be_in_frame;
    if (operand.role != RegOperand::definition) start = 2 * instruction;
  }
  const Point end = 2 * instruction + (writes ? 2 : 1);
  const bool has_next = next != Lifetime::none && occurrences[next].block == walk.part.block;
  const bool is_needed_again =
      has_next ? function_.registers[next].role == RegOperand::use &&
                     is_free(walk.part, end, occurrences[next].point + 1)
               : border.is_wanted_out && is_free(walk.part, end, 2 * function_.blocks[walk.part.block].end);

  if (!reads) walk.is_dirty = false;
  if (!reads || !walk.is_held || !extend(walk, end)) {
    release(walk);
    walk.cursor = start;
    walk.is_held = is_needed_again && extend(walk, end);
    if (walk.is_held && reads) add_transfer(walk.part, instruction, Transfer::load_before);
  }
  if (!walk.is_held) {
    const bool is_remade = lifetimes_.of[value_].recipe != Lifetime::none;
    cost_ += lifetimes_.weights[walk.part.block] *
             ((reads ? can_read_frame ? 0.8F : 1 : 0) + (writes && !is_remade ? 1 : 0));
    return next;
  }

  for (std::uint32_t number = first; number != next; number = occurrences[number].next)
    held_occurrences_.push_back(number);
  walk.last_chance = {instruction, writes ? Transfer::store_after : Transfer::store_before, value_, reg_};
  walk.is_dirty |= writes;
  if (storing_ == Storing::eagerly) release(walk);
  return next;
}

bool Splitter::extend(Walk& walk, Point end) {
  if (end <= walk.cursor) return true;
  if (!is_free(walk.part, walk.cursor, end)) return false;
  stretches_.push_back({walk.part.block, std::exchange(walk.cursor, end), end});
  return true;
}

/// Brings the frame up to date.
void Splitter::release(Walk& walk) {
  if (std::exchange(walk.is_dirty, false) && lifetimes_.of[value_].recipe == Lifetime::none)
    add_transfer(walk.part, walk.last_chance.instruction, walk.last_chance.when);
}

void Splitter::add_transfer(const Part& part, std::uint32_t instruction, Transfer::When when) {
  transfers_.push_back({instruction, when, value_, reg_});
  cost_ += lifetimes_.weights[part.block];
}

}  // namespace tessera::codegen
