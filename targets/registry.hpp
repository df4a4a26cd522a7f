#pragma once

#include <vector>

#include "codegen/target.hpp"

namespace tessera::targets {

/// The targets that are built in. The first is the default.
std::vector<const codegen::Target*> all();

}  // namespace tessera::targets
