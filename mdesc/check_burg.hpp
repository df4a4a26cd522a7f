#pragma once

#include "mdesc/burg_syntax.hpp"
#include "mdesc/grammar.hpp"

namespace tessera::mdesc::burg {

/// Throws `ReportedError` if the grammar has mistakes.
Grammar check(const Specification& source, const SourceFile& file, Diagnostics& diagnostics);

}  // namespace tessera::mdesc::burg
