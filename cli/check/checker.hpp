#pragma once

#include <string>

#include "cli/described/described_target.hpp"

namespace tessera::cli {

/// Puts what is wrong with a description into `diagnostics`, and returns a summary of what it can do.
std::string check_description(const DescribedTarget& described, Diagnostics& diagnostics);

}  // namespace tessera::cli
