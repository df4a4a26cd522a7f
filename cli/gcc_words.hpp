#pragma once

#include "cli/program.hpp"

namespace tessera::cli {

/// Reads each `@FILE`, and respells the forms of gcc's that an ordinary parser of flags cannot take.
Words plain_words(const Words& arguments);

}  // namespace tessera::cli
