#include "codegen/allocate/pressure.hpp"

#include <algorithm>

namespace tessera::codegen {

void Pressure::analyse() {
  classes_.resize(target_.classes.size());
  for (std::size_t number = 0; number < classes_.size(); ++number) {
    classes_[number].members = target_.classes[number].members & ~function_.frame.reserved_registers;
    classes_[number].is_used = false;
  }
  own_ = nullptr;
  count_values(2 * function_.instructions.size());

  busy_anywhere_.assign(function_.blocks.size(), function_.frame.reserved_registers);
  for (Class& home : classes_) {
    if (!home.is_used) continue;
    home.blocks.clear();
    int spare = std::popcount(home.members);
    RegMask busy = 0;
    int busy_count = 0;
    for (const MachineBlock& block : function_.blocks) {
      std::int16_t least = INT16_MAX;
      RegMask& anywhere = busy_anywhere_[home.blocks.size()];
      for (Point point = 2 * block.first; point < 2 * block.end; ++point) {
        if (lifetimes_.busy[point] != busy) {
          busy = lifetimes_.busy[point];
          busy_count = std::popcount(busy & home.members);
        }
        anywhere |= busy;
        spare += home.spare[point];
        least = std::min(least, home.spare[point] = spare - busy_count);
      }
      home.blocks.push_back({least, 0});
    }
  }
}

/// Leaves in `spare` how it changes from each point to the next.
void Pressure::count_values(std::size_t point_count) {
  for (std::uint32_t number = physical_limit; number < lifetimes_.of.size(); ++number) {
    const Lifetime& lifetime = lifetimes_.of[Reg{number}];
    if (lifetime.first_occurrence == Lifetime::none || lifetime.is_in_frame) continue;
    Class& home = class_of(Reg{number});
    if (!std::exchange(home.is_used, true)) home.spare.assign(point_count + 1, 0);
    const auto count = [&](Point first, Point last) {
      --home.spare[first];
      ++home.spare[last + 1];
    };
    for (std::uint32_t at = lifetime.first_occurrence; at != Lifetime::none;
         at = lifetimes_.occurrences[at].next) {
      const Occurrence& occurrence = lifetimes_.occurrences[at];
      // A register that is written early must differ from those of the inputs and from that of the result.
      if (function_.registers[at].role == RegOperand::early_definition) {
        count(occurrence.point - 1, occurrence.point - 1);
        count(occurrence.point - 1, occurrence.point - 1);
      }
      if (!lifetime.is_global) {
        count(occurrence.point, lifetime.last);
        break;
      }
      if (occurrence.needs_register) count(occurrence.point, occurrence.point);
    }
  }
}

void Pressure::turn_to(Reg value) {
  if (std::exchange(own_, &class_of(value)) == own_) return;
  related_.clear();
  for (Class& home : classes_) {
    if (home.is_used && (home.members & own_->members) != 0) related_.push_back(&home);
  }
}

void Pressure::excuse(std::uint32_t occurrence, int change) {
  const Occurrence& at = lifetimes_.occurrences[occurrence];
  if (!at.needs_register) return;
  std::int16_t& least = own_->blocks[at.block].least;
  least = std::min<std::int16_t>(least, own_->spare[at.point] += change);
}

RegMask Pressure::blocked(std::uint32_t block, Point first, Point end) const {
  RegMask taken = lifetimes_.throughout[block];
  for (Point point = first; point < end; ++point) taken |= lifetimes_.busy[point];
  for (const Class* home : related_) {
    const auto is_tight = [taken = home->blocks[block].taken](std::int16_t spare) { return spare <= taken; };
    if (is_tight(home->blocks[block].least) && std::any_of(&home->spare[first], &home->spare[end], is_tight))
      taken |= home->members;
  }
  return taken;
}

RegMask Pressure::blocked(std::uint32_t block) const {
  RegMask taken = busy_anywhere_[block];
  for (const Class* home : related_) {
    if (home->blocks[block].least <= home->blocks[block].taken) taken |= home->members;
  }
  return taken;
}

void Pressure::occupy(std::uint32_t block, Point first, Point end, Reg reg) {
  busy_anywhere_[block] |= mask_of(reg);
  for (Class* home : related_) {
    if (!contains(home->members, reg)) continue;
    std::int16_t least = home->blocks[block].least;
    for (Point point = first; point < end; ++point) {
      if (!contains(lifetimes_.busy[point], reg)) least = std::min(least, --home->spare[point]);
    }
    home->blocks[block].least = least;
  }
  for (Point point = first; point < end; ++point) lifetimes_.busy[point] |= mask_of(reg);
}

void Pressure::occupy(std::uint32_t block, Reg reg) {
  busy_anywhere_[block] |= mask_of(reg);
  lifetimes_.throughout[block] |= mask_of(reg);
  for (Class* home : related_) home->blocks[block].taken += contains(home->members, reg) ? 1 : 0;
}

}  // namespace tessera::codegen
