#pragma once

#include <string>

namespace tessera::cli {

/// Writes a small working target into a new folder, whose last name becomes the target's.
void write_new_target(const std::string& path);

}  // namespace tessera::cli
