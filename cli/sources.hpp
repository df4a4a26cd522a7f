#pragma once

#include <string>

#include "cli/program.hpp"
#include "support/diagnostics.hpp"

namespace tessera::cli {

/// The files of one translation. The messages about them are printed when it ends, well or badly.
struct Sources {
  SourceFiles files;
  Diagnostics diagnostics{files};

  Sources() = default;
  Sources(const Sources&) = delete;
  ~Sources() { print_to_error_stream(diagnostics.text()); }
};

/// Throws `UsageError` if writing to `output` would destroy `input`.
void refuse_to_overwrite(const std::string& input, const std::string& output);

}  // namespace tessera::cli
