#pragma once

#include <span>

#include "runtime/pcode/program.hpp"

namespace tessera::pcode {

/// Runs a valid program's `main`, and exits with its status. `arguments` starts with the program's name, and
/// a null pointer follows it. Throws `InputError` if the program does not link.
[[noreturn]] void run_program(Program program, std::span<char*> arguments, bool traces);

}  // namespace tessera::pcode
