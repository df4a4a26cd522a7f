// All that the tests ask of a target's tools.
#pragma once

#include "cli/target_test/compiler.hpp"
#include "cli/tools.hpp"

namespace tessera::cli::target_test {

/// Each function throws `Trouble` if a tool fails, and `InputError` if one cannot be started.
class Toolchain {
 public:
  Toolchain(const Target& target, Words runner, std::chrono::seconds timeout);

  /// Links the program and runs it.
  Finished run(const Compiled& program) const;
  /// The same, for a program that must end well.
  std::string output_of(const Compiled& program) const;

  /// Links later programs with a small `printf` and its like too.
  void add_library(const std::filesystem::path& source);
  /// For the later programs that need them.
  void add_language_runtimes();

  std::string assemble(std::string_view assembly) const;
  std::string disassemble(std::string_view object) const;
  /// Assembles, lists the object and assembles that. Both objects must be the same.
  void check_round_trip(std::string_view assembly) const;

 private:
  const Target& target_;
  Words runner_;
  std::chrono::seconds timeout_;
  TemporaryFolder folder_;
  Words support_objects_;
  Words runtime_objects_;  ///< In the order of `language_runtimes`.
};

/// The line of the assembly, without its indent, that an assembler's message points at; or none.
std::string rejected_line(std::string_view message, std::string_view assembly);

}  // namespace tessera::cli::target_test
