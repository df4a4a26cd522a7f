#pragma once

#include "cli/described/described_target.hpp"
#include "cli/target_test/case.hpp"

namespace tessera::cli::target_test {

struct Plan {
  /// It only moves a word, so if it fails, the harness does.
  Case simplest;
  /// Those for rules, in random order; then those for operators, which an unfinished description may lack.
  std::vector<Case> cases;
  /// It must not come to its end.
  Case trap;
};

Plan make_plan(const DescribedTarget& described, std::uint64_t seed);

/// Whether someone wrote the rule. The others stand for values that are in registers already.
bool is_written(const mdesc::Production& production);

}  // namespace tessera::cli::target_test
