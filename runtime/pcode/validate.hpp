#pragma once

#include <optional>

#include "runtime/pcode/program.hpp"

namespace tessera::pcode {

struct Flaw {
  std::size_t instruction;  ///< Past the code's end if it is in the data.
  std::string message;
};

/// Checks all that the loader and the machine rely on. The unit's opcodes and symbol numbers are in range.
std::optional<Flaw> find_flaw(const Unit& unit);

std::string unknown_version(std::uint64_t version);

}  // namespace tessera::pcode
