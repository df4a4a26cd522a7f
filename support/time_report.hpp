#pragma once

#include <chrono>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// Where a compilation is, and the time that it has spent in each phase.
class TimeReport {
 public:
  using Clock = std::chrono::steady_clock;

  explicit TimeReport(bool is_timing = true) : is_timing_(is_timing) {}
  void start_timing() { is_timing_ = true; }

  void set_function(std::string_view name) { function_ = name; }
  std::string_view function() const { return function_; }
  std::string_view phase() const { return current_; }

  /// Charges the time from now on to `phase`, and returns the phase that ran until now.
  std::string_view enter(std::string_view phase);

  Clock::duration spent_in(std::string_view phase) const;
  std::string text() const;

 private:
  struct Row {
    std::string_view phase;
    Clock::duration spent;
  };

  bool is_timing_;
  std::string function_;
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
    // After an exception, the report still says where that came from.
    if (report_ && std::uncaught_exceptions() == 0) report_->enter(outer_);
  }

 private:
  TimeReport* report_;
  std::string_view outer_;
};

}  // namespace tessera
