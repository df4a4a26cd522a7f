#pragma once

#include <string>

#include "support/diagnostics.hpp"
#include "support/source_files.hpp"

namespace tessera::generator {

enum class MatcherKind { tables, dp };

/// The C++ header that holds a description's matcher and, for a machine, its printer and encoder.
/// Throws `ReportedError` if the description has mistakes.
std::string generate(const SourceFile& description, MatcherKind matcher, Diagnostics& diagnostics);

}  // namespace tessera::generator
