#pragma once

#include <span>

#include "codegen/allocate/pressure.hpp"
#include "support/step_budget.hpp"

namespace tessera::codegen {

/// Where one value is live, found by walking back from its uses.
class LiveRange {
 public:
  struct Part {
    std::uint32_t block;
    std::uint32_t first_occurrence;  ///< `Lifetime::none` if the value only passes through.
    Point last;                      ///< Of its occurrences.
    bool is_live_in;
    bool is_live_out;
    RegMask blocked;
  };

  LiveRange(const MachineFunction& function, const Lifetimes& lifetimes, Pressure& pressure)
      : function_(function), lifetimes_(lifetimes), pressure_(pressure) {}

  void start_function();
  /// Returns the candidates that are free throughout. Unless `is_needed_whole`, it stops once there are none.
  RegMask find(Reg value, RegMask candidates, bool is_needed_whole);
  void occupy(Reg reg);

  std::span<const Part> parts() const { return parts_; }
  /// The position in `parts`, or `Lifetime::none`.
  std::uint32_t part_of(std::uint32_t block) const {
    return visits_[block].value == value_ ? visits_[block].part : Lifetime::none;
  }
  std::span<const std::uint32_t> predecessors(std::uint32_t block) const {
    return {predecessors_.data() + first_predecessor_[block],
            predecessors_.data() + first_predecessor_[block + 1]};
  }
  /// That `from` leaves for its successor `to`.
  float odds(std::uint32_t from, std::uint32_t to) const {
    return std::min(predecessors(to).size() == 1 ? lifetimes_.weights[to] / lifetimes_.weights[from]
                                                 : odds_of_joins_[from],
                    1.0F);
  }

  /// A value whose walk takes too long has no candidates, and stays in the frame.
  StepBudget budget;

 private:
  struct Segment {
    std::uint32_t block;
    Point first;
    Point end;
  };

  struct Visit {
    Reg value = Reg::none;
    std::uint32_t part = 0;
  };

  void estimate_odds();
  RegMask add_segment(Part& part, Point first, Point end);

  const MachineFunction& function_;
  const Lifetimes& lifetimes_;
  Pressure& pressure_;
  std::vector<std::uint32_t> first_predecessor_;
  std::vector<std::uint32_t> predecessors_;
  std::vector<float> odds_of_joins_;  ///< By block: of each successor that has other predecessors too.
  std::vector<Visit> visits_;

  Reg value_ = Reg::none;
  std::vector<Part> parts_;
  std::vector<Segment> segments_;
};

}  // namespace tessera::codegen
