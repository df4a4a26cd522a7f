// Turns failures into messages about rules.
#pragma once

#include "cli/target_test/batch.hpp"

namespace tessera::cli::target_test {

/// One message for each rule that best explains a group of the faults, up to a limit.
std::string report_faults(std::span<const Verdict> verdicts, const DescribedTarget& described,
                          Compiler& compiler);

/// For a program too simple to fail, and its listing. Only the rules outside `trusted` can be the cause.
std::string report_harness(std::string_view purpose, std::string_view trouble, const Compiled& compiled,
                           const Rules& trusted, const DescribedTarget& described);

/// As `file:line: SEVERITY: message`, and the line of the description.
std::string message_at(unsigned rule, std::string_view message, const DescribedTarget& described);

}  // namespace tessera::cli::target_test
