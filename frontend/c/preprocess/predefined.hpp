#pragma once

#include <string>

#include "frontend/c/preprocess/options.hpp"
#include "ir/target_info.hpp"

namespace tessera::c {

/// The `#define`s that describe the compiler, the standard and the target.
std::string predefined_macros(Standard standard, const ir::TargetInfo& target);

/// The directives that `-D`, `-U` and `-include` stand for.
std::string command_line_directives(const PreprocessOptions& options);

}  // namespace tessera::c
