#pragma once

#include "cli/options.hpp"

namespace tessera::cli {

/// For a flag that starts with `-f` or `-m`. Throws `UsageError` if it asks for a meaning that Tessera lacks.
void apply_feature(Options& options, const std::string& flag);

}  // namespace tessera::cli
