// The Lox front end. Each entry point reads one program, and throws `Rejected` if it is faulty.
#pragma once

#include <stdexcept>
#include <string>

#include "ir/module.hpp"
#include "support/source_files.hpp"
#include "support/time_report.hpp"

namespace tessera::lox {

/// Its text is the messages, a line each, in the form that the language prescribes.
struct Rejected : std::runtime_error {
  static constexpr int exit_status = 65;
  using std::runtime_error::runtime_error;
};

/// What `--emit=tokens` prints.
std::string token_listing(const SourceFile& source);
/// What `--emit=tree` prints.
std::string tree_listing(const SourceFile& source);

/// The module defines `main`, and needs `runtime/lox`. Throws `InputError` unless pointers have 64 bits.
ir::Module translate(const SourceFile& source, const ir::DataLayout& layout, bool records_positions,
                     TimeReport* time_report);

}  // namespace tessera::lox
