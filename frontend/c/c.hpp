// The C front end. Each entry point reads one translation unit, whose `source` is one of `files`, and throws
// `ReportedError` if it is faulty.
#pragma once

#include <string>

#include "frontend/c/preprocess/options.hpp"
#include "ir/module.hpp"
#include "ir/target_info.hpp"
#include "support/diagnostics.hpp"
#include "support/source_files.hpp"
#include "support/time_report.hpp"

namespace tessera::c {

struct Options {
  PreprocessOptions preprocess{};
  bool with_line_markers = true;   ///< In the preprocessed text.
  bool records_positions = false;  ///< Whether the module says where in the source its nodes come from.
  bool keeps_hints = false;        ///< Whether it says which branches are unlikely, for the optimiser.
  bool wraps_signed = false;       ///< Whether signed overflow is defined.
  bool hides_definitions = false;  ///< From other shared objects, unless the source says otherwise.
  TimeReport* time_report = nullptr;
};

struct Unit {
  const SourceFile& source;
  const Options& options;
  const ir::TargetInfo& target;
  SourceFiles& files;
  Diagnostics& diagnostics;
};

/// What `-E` prints.
std::string preprocessed_text(const Unit& unit);
/// What `--emit=tokens` prints.
std::string token_listing(const Unit& unit);
/// What `--emit=tree` prints.
std::string tree_listing(const Unit& unit);

ir::Module translate(const Unit& unit);

}  // namespace tessera::c
