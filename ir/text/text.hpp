// The text form of the IR, `.tir`. docs/ir.md describes it.
#pragma once

#include <string>

#include "ir/module.hpp"
#include "support/diagnostics.hpp"

namespace tessera::ir {

inline constexpr unsigned text_version = 1;

/// `module` passes `verify`.
std::string print_module(const Module& module);
std::string print_function(const Function& function, const Module& module);

/// The result passes `verify`; otherwise this throws `ReportedError`. `layout` serves if the text has none.
Module parse_module(const SourceFile& source, const DataLayout& layout, Diagnostics& diagnostics);

}  // namespace tessera::ir
