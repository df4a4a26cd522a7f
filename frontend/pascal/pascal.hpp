// The Pascal front end. Each entry point reads one program, and throws `ReportedError` if it is faulty.
#pragma once

#include <string>

#include "ir/module.hpp"
#include "support/diagnostics.hpp"
#include "support/time_report.hpp"

namespace tessera::pascal {

struct Options {
  bool is_strict = false;  ///< Whether it takes ISO 7185 alone.
  bool checks = true;
  bool records_positions = false;
  TimeReport* time_report = nullptr;
};

struct Unit {
  const SourceFile& source;
  const Options& options;
  const ir::DataLayout& layout;
  Diagnostics& diagnostics;
};

/// What `--emit=tokens` prints.
std::string token_listing(const Unit& unit);
/// What `--emit=tree` prints.
std::string tree_listing(const Unit& unit);

/// The module defines `main`, and needs `runtime/pascal`.
ir::Module translate(const Unit& unit);

}  // namespace tessera::pascal
