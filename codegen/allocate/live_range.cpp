#include "codegen/allocate/live_range.hpp"

#include <numeric>

namespace tessera::codegen {
namespace {

constexpr std::int64_t shared_steps = 6'000'000;
constexpr std::int64_t steps_per_occurrence = 48;
constexpr float least_odds = 0.05F;

}  // namespace

void LiveRange::start_function() {
  const auto& block_of = lifetimes_.block_of_label;
  first_predecessor_.assign(function_.blocks.size() + 1, 0);
  for (const Edge& edge : function_.edges) ++first_predecessor_[block_of[edge.to]];
  std::partial_sum(first_predecessor_.begin(), first_predecessor_.end(), first_predecessor_.begin());
  predecessors_.resize(function_.edges.size());
  for (const Edge& edge : function_.edges)
    predecessors_[--first_predecessor_[block_of[edge.to]]] = block_of[edge.from];
  visits_.assign(function_.blocks.size(), {});
  budget = StepBudget(function_.is_optimised() ? shared_steps : shared_steps / 8);
  if (function_.is_optimised()) estimate_odds();
}

void LiveRange::estimate_odds() {
  odds_of_joins_.assign(function_.blocks.size(), 1);
  std::vector<std::uint32_t> join_counts(function_.blocks.size());
  for (std::uint32_t to = 0; to < function_.blocks.size(); ++to) {
    for (const std::uint32_t from : predecessors(to)) {
      if (predecessors(to).size() == 1) {
        odds_of_joins_[from] -= odds(from, to);
      } else {
        ++join_counts[from];
      }
    }
  }
  for (std::uint32_t block = 0; block < join_counts.size(); ++block)
    odds_of_joins_[block] = std::max(odds_of_joins_[block], least_odds) / std::max(join_counts[block], 1U);
}

RegMask LiveRange::find(Reg value, RegMask candidates, bool is_needed_whole) {
  value_ = value;
  parts_.clear();
  segments_.clear();
  const auto goes_on = [&] { return (is_needed_whole || candidates != 0) && !budget.is_spent(); };
  budget.start_walk(steps_per_occurrence * lifetimes_.of[value].occurrence_count);

  for (std::uint32_t number = lifetimes_.of[value].first_occurrence; number != Lifetime::none && goes_on();
       number = lifetimes_.occurrences[number].next) {
    const Occurrence& occurrence = lifetimes_.occurrences[number];
    const RegOperand::Role role = function_.registers[number].role;
    Point first = occurrence.point - (role == RegOperand::early_definition ? 1 : 0);
    if (part_of(occurrence.block) == Lifetime::none) {
      visits_[occurrence.block] = {value, static_cast<std::uint32_t>(parts_.size())};
      parts_.push_back({occurrence.block, number, 0, role == RegOperand::use, false, 0});
      if (role == RegOperand::use) first = 2 * function_.blocks[occurrence.block].first;
    } else if (role == RegOperand::use) {
      first = parts_.back().last + 1;
    }
    candidates &= ~add_segment(parts_.back(), first, occurrence.point + 1);
    parts_.back().last = occurrence.point;
  }

  for (std::size_t done = 0; done < parts_.size() && goes_on(); ++done) {
    if (!parts_[done].is_live_in) continue;
    for (const std::uint32_t block : predecessors(parts_[done].block)) {
      budget.spend(4);
      if (part_of(block) == Lifetime::none) {
        visits_[block] = {value, static_cast<std::uint32_t>(parts_.size())};
        parts_.push_back({block, Lifetime::none, 0, true, true, pressure_.blocked(block)});
        candidates &= ~parts_.back().blocked;
      } else if (Part& part = parts_[visits_[block].part]; !std::exchange(part.is_live_out, true)) {
        candidates &= ~add_segment(part, part.last + 1, 2 * function_.blocks[block].end);
      }
    }
  }
  return budget.is_spent() ? 0 : candidates;
}

RegMask LiveRange::add_segment(Part& part, Point first, Point end) {
  segments_.push_back({part.block, first, end});
  budget.spend(1 + (end - first) / 4);
  if (budget.is_spent()) return 0;
  return part.blocked |= pressure_.blocked(part.block, first, end);
}

void LiveRange::occupy(Reg reg) {
  for (const Segment& segment : segments_) pressure_.occupy(segment.block, segment.first, segment.end, reg);
  for (const Part& part : parts_) {
    if (part.first_occurrence == Lifetime::none) pressure_.occupy(part.block, reg);
  }
}

}  // namespace tessera::codegen
