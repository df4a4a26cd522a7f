#pragma once

#include <optional>
#include <string>

#include "generator/table_layout.hpp"

namespace tessera::generator {

/// A rewrite rule with its pattern in one of the orders that commutativity allows.
struct RewriteForm {
  const mdesc::Rewrite* rule;
  mdesc::Term pattern;
};

/// The tables match shapes: operators, and small literals. The forms that fit are then tried in order.
struct RewriteMatcher {
  std::vector<RewriteForm> forms;
  /// Over the operators of the IR without their types, with a production for each form.
  mdesc::Grammar shapes;
  TableLayout tables;
};

/// Throws `ReportedError` if the tables would be too large.
RewriteMatcher match_rewrites(const mdesc::Grammar& grammar, Diagnostics& diagnostics);

/// A C++ header. opt/scalar/algebra.cpp shows how it is used.
std::string write_rewriter(const mdesc::Grammar& grammar, RewriteMatcher matcher);

}  // namespace tessera::generator
