#pragma once

#include <string>

#include "api/compile.hpp"

namespace tessera::cli {

/// Whether the path is that of a folder or a shared library, and not of a description.
bool names_an_outside_target(const std::string& path);

/// Loads a target that was built outside the tree, by its build folder or its library, and keeps it for good.
/// Throws `InputError` if it is none, or if it must be built again.
const Target& load_outside_target(const std::string& path);

}  // namespace tessera::cli
