#pragma once

#include <string>
#include <vector>

#include "generator/analysis/tree_text.hpp"

namespace tessera::cli {

struct TypedTree {
  generator::Nodes nodes;  ///< The root is the last.
  /// The value of a register, a symbol or a slot is a position in this list.
  std::vector<std::string> names;
};

/// Reads a tree in the notation of patterns. A name on its own is a value in a register, and a type that is
/// left open is `preferred` where that fits. Prints its mistakes, and then throws `ReportedError`.
TypedTree read_tree(const std::string& text, const mdesc::Grammar& grammar, ir::Type preferred);

}  // namespace tessera::cli
