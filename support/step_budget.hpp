#pragma once

#include <algorithm>
#include <cstdint>

namespace tessera {

/// Keeps walks over a function linear in all, though each may cover the whole of it. A walk has some steps of
/// its own, and may draw on a pool of fixed size.
class StepBudget {
 public:
  explicit StepBudget(std::int64_t pool = 0) : left_(pool) {}

  void start_walk(std::int64_t own_steps) { left_ = std::max<std::int64_t>(left_, 0) + own_steps; }
  void spend(std::int64_t steps) { left_ -= steps; }
  bool is_spent() const { return left_ < 0; }

 private:
  std::int64_t left_;
};

}  // namespace tessera
