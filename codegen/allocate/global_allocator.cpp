#include "codegen/allocate/global_allocator.hpp"

#include <algorithm>
#include <numeric>

namespace tessera::codegen {
namespace {

/// Keeps the time linear: once the walks have taken this long, the lighter values stay in the frame.
constexpr std::int64_t steps_per_instruction = 200;
/// Saving and restoring a register costs as much as two accesses to the frame.
constexpr float saving_cost = 2;

}  // namespace

void GlobalAllocator::run() {
  queue_.clear();
  for (std::uint32_t number = physical_limit; number < lifetimes_.of.size(); ++number) {
    const Lifetime& lifetime = lifetimes_.of[Reg{number}];
    if (lifetime.is_global && !lifetime.is_in_frame) queue_.emplace_back(-lifetime.weight, Reg{number});
  }
  std::sort(queue_.begin(), queue_.end());
  find_predecessors();
  visits_.assign(function_.blocks.size(), {});
  steps_left_ = steps_per_instruction * (function_.instructions.size() + function_.edges.size());

  for (const auto& [key, value] : queue_) {
    Lifetime& lifetime = lifetimes_.of[value];
    const RegisterClass& home = target_.class_of(function_.register_types[value]);
    RegMask candidates = home.members;
    // `longjmp` would give a preserved register its old value back.
    if (function_.calls_returns_twice) candidates &= ~preserved_;
    if (lifetime.weight <= saving_cost) candidates &= ~preserved_ | lifetimes_.written;

    lifetime.home = choose(lifetime, home, steps_left_ > 0 ? free_registers(value, candidates) : 0);
    lifetime.is_in_frame = lifetime.home == Reg::none;
    if (!lifetime.is_in_frame) occupy(lifetime.home);
  }
}

void GlobalAllocator::find_predecessors() {
  const auto& block_of = lifetimes_.block_of_label;
  first_predecessor_.assign(function_.blocks.size() + 1, 0);
  for (const Edge& edge : function_.edges) ++first_predecessor_[block_of[edge.to]];
  std::partial_sum(first_predecessor_.begin(), first_predecessor_.end(), first_predecessor_.begin());
  predecessors_.resize(function_.edges.size());
  for (const Edge& edge : function_.edges)
    predecessors_[--first_predecessor_[block_of[edge.to]]] = block_of[edge.from];
}

/// The candidates that are free wherever the value is live. If there are any, its segments are complete.
RegMask GlobalAllocator::free_registers(Reg value, RegMask candidates) {
  segments_.clear();
  whole_blocks_.clear();
  pending_blocks_.clear();

  for (std::uint32_t number = lifetimes_.of[value].first_occurrence;
       number != Lifetime::no_occurrence && candidates != 0; number = lifetimes_.occurrences[number].next) {
    const Occurrence& occurrence = lifetimes_.occurrences[number];
    const RegOperand::Role role = function_.registers[number].role;
    Visit& visit = visits_[occurrence.block];
    Point first = occurrence.point - (role == RegOperand::early_definition ? 1 : 0);
    if (role == RegOperand::use && visit.occurs == value) {
      first = visit.last_occurrence;
    } else if (role == RegOperand::use) {
      first = 2 * function_.blocks[occurrence.block].first;
      pending_blocks_.push_back(occurrence.block);
    }
    candidates &= ~add_segment(occurrence.block, first, occurrence.point + 1);
    visit.occurs = value;
    visit.last_occurrence = occurrence.point;
  }

  while (!pending_blocks_.empty() && candidates != 0) {
    const std::uint32_t live_in = pending_blocks_.back();
    pending_blocks_.pop_back();
    for (std::uint32_t edge = first_predecessor_[live_in]; edge < first_predecessor_[live_in + 1]; ++edge) {
      const std::uint32_t block = predecessors_[edge];
      Visit& visit = visits_[block];
      --steps_left_;
      if (std::exchange(visit.is_live_out, value) == value) continue;
      if (visit.occurs == value) {
        candidates &= ~add_segment(block, visit.last_occurrence, 2 * function_.blocks[block].end);
      } else {
        candidates &= ~lifetimes_.blocks[block].anywhere;
        whole_blocks_.push_back(block);
        pending_blocks_.push_back(block);
      }
    }
  }
  return candidates;
}

/// Returns the registers that are taken somewhere in the segment.
RegMask GlobalAllocator::add_segment(std::uint32_t block, Point first, Point end) {
  segments_.push_back({block, first, end});
  steps_left_ -= end - first;
  RegMask taken = lifetimes_.blocks[block].throughout;
  for (Point point = first; point < end; ++point)
    taken |= lifetimes_.busy[point] | lifetimes_.kept_free[point / 2];
  return taken;
}

/// The front of a class's order is left to the local values, and a preserved register costs its saving.
Reg GlobalAllocator::choose(const Lifetime& lifetime, const RegisterClass& home, RegMask free) const {
  if (const Reg hint = lifetimes_.preferred(lifetime); hint != Reg::none && contains(free, hint)) return hint;
  for (const RegMask choice : {free & ~preserved_, free & lifetimes_.written, free}) {
    if (choice == 0) continue;
    return *std::find_if(home.order.rbegin(), home.order.rend(),
                         [&](Reg reg) { return contains(choice, reg); });
  }
  return Reg::none;
}

void GlobalAllocator::occupy(Reg reg) {
  const RegMask mask = mask_of(reg);
  lifetimes_.written |= mask;
  for (const Segment& segment : segments_) {
    lifetimes_.blocks[segment.block].anywhere |= mask;
    for (Point point = segment.first; point < segment.end; ++point) lifetimes_.busy[point] |= mask;
  }
  for (const std::uint32_t block : whole_blocks_) {
    lifetimes_.blocks[block].anywhere |= mask;
    lifetimes_.blocks[block].throughout |= mask;
  }
}

}  // namespace tessera::codegen
