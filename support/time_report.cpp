#include "support/time_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tessera {

std::string_view TimeReport::enter(std::string_view phase) {
  if (!is_timing_) return std::exchange(current_, phase);
  const Clock::time_point now = Clock::now();
  if (!current_.empty()) {
    auto row =
        std::find_if(rows_.begin(), rows_.end(), [&](const Row& old) { return old.phase == current_; });
    if (row == rows_.end()) row = rows_.insert(row, {current_, {}});
    row->spent += now - since_;
  }
  since_ = now;
  return std::exchange(current_, phase);
}

TimeReport::Clock::duration TimeReport::spent_in(std::string_view phase) const {
  const auto row = std::ranges::find(rows_, phase, &Row::phase);
  return row == rows_.end() ? Clock::duration() : row->spent;
}

std::string TimeReport::text() const {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  Milliseconds total{};
  for (const Row& row : rows_) total += row.spent;

  std::string text;
  for (const Row& row : rows_) {
    const Milliseconds spent = row.spent;
    text += fmt::format("{:<12}{:10.2f} ms{:7.1f}%\n", row.phase, spent.count(), 100 * spent / total);
  }
  return text + fmt::format("{:<12}{:10.2f} ms\n", "total", total.count());
}

}  // namespace tessera
