#pragma once

#include <optional>
#include <string>

#include "mdesc/grammar.hpp"
#include "support/diagnostics.hpp"
#include "support/source_files.hpp"

namespace tessera::generator {

enum class MatcherKind { tables, dp };

struct Options {
  MatcherKind matcher = MatcherKind::tables;
  /// A standalone matcher's namespace, or what starts each name of iburg's interface.
  std::optional<std::string> prefix{};

  // iburg's -I, -T and -maxcost. The last two need the dp matcher.
  bool with_names = false;
  bool with_trace = false;
  std::optional<unsigned> max_cost{};
};

/// For a machine, a C++ header with its matchers, printer and encoder; for iburg's format, a C file; for
/// rewrite rules, a header for the optimiser; for any other description, a standalone C++ header. Throws
/// `ReportedError` if the options do not fit the grammar.
std::string generate(const mdesc::Grammar& grammar, const SourceFile& description, const Options& options,
                     Diagnostics& diagnostics);
/// Reads the description first. Throws `ReportedError` if it has mistakes.
std::string generate(const SourceFile& description, MatcherKind matcher, Diagnostics& diagnostics);

}  // namespace tessera::generator
