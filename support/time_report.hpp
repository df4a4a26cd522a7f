#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// The time spent in each phase of a compilation.
class TimeReport {
 public:
  using Clock = std::chrono::steady_clock;

  /// Charges the time from now on to `phase`, and returns the phase that ran until now.
  std::string_view enter(std::string_view phase);

  Clock::duration spent_in(std::string_view phase) const;
  std::string text() const;

 private:
  struct Row {
    std::string_view phase;
    Clock::duration spent;
  };

  std::vector<Row> rows_;
  std::string_view current_;
  Clock::time_point since_;
};

/// Charges its lifetime, less that of the timers inside it, to a phase. With no report it does nothing.
class PhaseTimer {
 public:
  PhaseTimer(TimeReport* report, std::string_view phase) : report_(report) {
    if (report_) outer_ = report_->enter(phase);
  }
  PhaseTimer(const PhaseTimer&) = delete;
  ~PhaseTimer() {
    if (report_) report_->enter(outer_);
  }

 private:
  TimeReport* report_;
  std::string_view outer_;
};

}  // namespace tessera
