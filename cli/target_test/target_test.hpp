#pragma once

#include <chrono>

#include "cli/described/described_target.hpp"
#include "cli/program.hpp"

namespace tessera::cli::target_test {

struct Settings {
  Words runner;
  std::uint64_t seed;
  /// For each run of a program.
  std::chrono::seconds timeout;
  bool fails_fast;
};

/// Prints its progress and what it finds. Returns whether all tests pass.
bool test_target(const DescribedTarget& described, const Settings& settings);

}  // namespace tessera::cli::target_test
