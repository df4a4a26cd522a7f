#pragma once

#include "cli/options.hpp"

namespace tessera::cli {

/// Whether the inputs are sources for this machine, and ask nothing of the linker.
bool suits_jit(const Options& options);
/// Whether the module needs what only the system's linker and loader do.
bool needs_linker(const ir::Module& module);

/// Loads the objects with the JIT, runs their `main`, and exits.
[[noreturn]] void run_in_process(std::span<const std::string> objects, const Words& arguments);

}  // namespace tessera::cli
