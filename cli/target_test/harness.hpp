// The program around the cases. It is IR too, and needs only `putchar` and `exit`. For each row it fills the
// state, calls the case's function, and prints a line with the words that changed.
#pragma once

#include <span>

#include "cli/target_test/case.hpp"
#include "ir/module.hpp"

namespace tessera::cli::target_test {

/// Every symbol of the harness and the cases starts with it, except for `main`.
inline constexpr std::string_view symbol_prefix = "tessera_";

/// The state after each row of each case.
using States = std::vector<std::vector<std::string>>;

std::string case_name(std::size_t number);
ir::Module make_harness(std::span<const Case> cases, const ir::DataLayout& layout);
/// Throws `Trouble` if the output is not that of a whole run.
States read_states(std::string_view output, std::span<const Case> cases, const ir::DataLayout& layout);
/// What the reference interpreter makes of the cases in the harness.
States expected_states(ir::Module harness, std::span<const Case> cases);

/// A program with a part of the harness.
struct FirstStep {
  std::string_view purpose;
  ir::Module module;
  std::string_view output;
};
std::vector<FirstStep> first_steps(const ir::DataLayout& layout);

}  // namespace tessera::cli::target_test
