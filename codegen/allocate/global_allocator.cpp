#include "codegen/allocate/global_allocator.hpp"

#include <algorithm>
#include <limits>

namespace tessera::codegen {
namespace {

/// Saving and restoring a register costs two accesses to the frame, though other values may then use it too.
constexpr float saving_cost = 2;
constexpr float shared_saving_cost = 1.2F;
constexpr std::uint64_t shared_slot_size = 8;

}  // namespace

void GlobalAllocator::run() {
  queue_.clear();
  for (std::uint32_t number = physical_limit; number < lifetimes_.of.size(); ++number) {
    const Lifetime& lifetime = lifetimes_.of[Reg{number}];
    if (lifetime.is_global && !lifetime.is_in_frame) queue_.emplace_back(-lifetime.weight, Reg{number});
  }
  if (queue_.empty()) return;
  std::sort(queue_.begin(), queue_.end());
  pressure_.analyse();
  range_.start_function();
  shared_slots_.clear();
  slots_taken_.assign(function_.blocks.size(), 0);
  for (const auto& [key, value] : queue_) allocate(value);
}

void GlobalAllocator::allocate(Reg value) {
  Lifetime& lifetime = lifetimes_.of[value];
  lifetime.is_in_frame = true;
  const auto for_each_occurrence = [&](auto visit) {
    for (std::uint32_t at = lifetime.first_occurrence; at != Lifetime::none;
         at = lifetimes_.occurrences[at].next)
      visit(at);
  };
  pressure_.turn_to(value);
  for_each_occurrence([&](std::uint32_t at) { pressure_.excuse(at); });

  RegMask candidates = target_.class_of(function_.register_types[value]).members;
  // `longjmp` would give a preserved register its old value back.
  if (function_.calls_returns_twice) candidates &= ~preserved_;
  if (function_.has_landing) candidates = 0;
  const bool may_split = function_.is_optimised();
  if (!may_split && lifetime.weight <= saving_cost) candidates &= ~untouched();
  const RegMask free = range_.find(value, candidates, may_split);
  const bool is_range_known = may_split && !range_.budget.is_spent();

  const float whole_cost = free == 0 ? lifetime.weight : (free & ~untouched()) == 0 ? shared_saving_cost : 0;
  const bool is_split =
      is_range_known && whole_cost > 0 && split(value, candidates, std::min(whole_cost, lifetime.weight));
  if (!is_split && free != 0 && whole_cost < lifetime.weight + (whole_cost == 0 ? 1 : 0)) {
    lifetime.home = choose(value, free);
    lifetime.is_in_frame = false;
    lifetimes_.written |= mask_of(lifetime.home);
    return range_.occupy(lifetime.home);
  }
  if (is_range_known) share_slot(value);
  for_each_occurrence([&](std::uint32_t at) {
    if (function_.registers[at].reg == value) pressure_.excuse(at, -1);
  });
}

/// Values that never live in the same block can have the same slot.
void GlobalAllocator::share_slot(Reg value) {
  Lifetime& lifetime = lifetimes_.of[value];
  const ir::DataLayout& layout = target_.info.layout;
  if (lifetime.recipe != Lifetime::none || layout.size(function_.register_types[value]) > shared_slot_size)
    return;
  std::uint64_t taken = 0;
  for (const LiveRange::Part& part : range_.parts()) taken |= slots_taken_[part.block];
  const unsigned number = std::countr_one(taken);
  if (number == std::numeric_limits<std::uint64_t>::digits) return;
  if (number == shared_slots_.size())
    shared_slots_.push_back(function_.frame.slots.add({shared_slot_size, layout.alignment(ir::Type::i64)}));
  lifetime.slot = shared_slots_[number];
  for (const LiveRange::Part& part : range_.parts()) slots_taken_[part.block] |= std::uint64_t{1} << number;
}

bool GlobalAllocator::split(Reg value, RegMask candidates, float rival) {
  std::array<float, physical_limit> conflicts{};
  RegMask blocked = 0;
  for (const LiveRange::Part& part : range_.parts()) {
    for_each_register(part.blocked & candidates,
                      [&](Reg reg) { conflicts[index(reg)] += lifetimes_.weights[part.block]; });
    blocked |= part.blocked;
  }
  float least = std::numeric_limits<float>::infinity();
  RegMask best = 0;
  for_each_register(candidates & blocked, [&](Reg reg) {
    const float conflict = conflicts[index(reg)] + (contains(untouched(), reg) ? saving_cost : 0);
    if (conflict <= least) best = mask_of(reg) | (conflict == least ? best : 0);
    least = std::min(least, conflict);
  });
  if (best == 0) return false;

  const Reg reg = choose(value, best);
  if (contains(untouched(), reg)) rival -= shared_saving_cost;
  const float eager_cost = splitter_.plan(value, reg, Splitter::Storing::eagerly);
  const float lazy_cost = splitter_.plan(value, reg, Splitter::Storing::lazily);
  if (std::min(eager_cost, lazy_cost) >= 0.95F * rival) return false;
  if (eager_cost <= lazy_cost) splitter_.plan(value, reg, Splitter::Storing::eagerly);
  splitter_.commit();
  lifetimes_.written |= mask_of(reg);
  lifetimes_.of[value].hint = reg;
  return true;
}

/// The front of a class's order is left to the local values, and a preserved register costs its saving.
Reg GlobalAllocator::choose(Reg value, RegMask free) const {
  if ((free & ~untouched()) != 0) free &= ~untouched();
  if (const Reg partner = best_partner(value, free); partner != Reg::none) return partner;
  if ((free & ~preserved_) != 0) free &= ~preserved_;
  const std::vector<Reg>& order = target_.class_of(function_.register_types[value]).order;
  return *std::find_if(order.rbegin(), order.rend(), [&](Reg reg) { return contains(free, reg); });
}

/// The register that spares the most copies.
Reg GlobalAllocator::best_partner(Reg value, RegMask free) const {
  std::array<float, physical_limit> gains;
  RegMask partners = 0;
  Reg best = Reg::none;
  for (std::uint32_t at = lifetimes_.of[value].first_occurrence; at != Lifetime::none;
       at = lifetimes_.occurrences[at].next) {
    const Occurrence& occurrence = lifetimes_.occurrences[at];
    const Instruction& instruction = function_.instructions[occurrence.point / 2];
    if (instruction.kind != Instruction::copy) continue;
    Reg partner = function_.registers[2 * instruction.first_register + 1 - at].reg;
    float gain = lifetimes_.weights[occurrence.block];
    if (!is_physical(partner)) {
      const Lifetime& other = lifetimes_.of[partner];
      partner = other.home != Reg::none ? other.home : lifetimes_.preferred(other);
      if (other.home == Reg::none) gain /= 2;
    }
    if (partner == Reg::none || !contains(free, partner)) continue;
    gains[index(partner)] = gain + (contains(partners, partner) ? gains[index(partner)] : 0);
    partners |= mask_of(partner);
    if (best == Reg::none || gains[index(partner)] > gains[index(best)]) best = partner;
  }
  return best;
}

}  // namespace tessera::codegen
