#pragma once

#include "cli/bench/measurement.hpp"

namespace tessera::cli {

/// Each takes one measurement, or two to compare function by function.
std::string as_text(const std::vector<Measurement>& measurements);
std::string as_json(const std::vector<Measurement>& measurements);

}  // namespace tessera::cli
