// The test programs that come with Tessera: C or IR, each with the output that it must give.
#pragma once

#include <filesystem>

#include "cli/target_test/toolchain.hpp"

namespace tessera::cli::target_test {

struct ProgramVerdict {
  enum Kind { passed, skipped, failed } kind;
  std::string message{};
  Rules rules{};
};

std::vector<std::filesystem::path> shipped_programs();

/// The C files that stand in for the library of a target that has none.
std::vector<std::filesystem::path> small_library();

/// A program is skipped if it needs a library or a type of floats that the target lacks.
ProgramVerdict examine_program(const std::filesystem::path& source, const Target& target, Compiler& compiler,
                               const Toolchain& toolchain);

}  // namespace tessera::cli::target_test
