#pragma once

#include <deque>

#include "cli/explain/cover.hpp"

namespace tessera::cli {

/// The tree with each nonterminal's cost at each node, the cover, and the instructions.
std::string as_text(const Cover& cover);
/// The tiled trees, for Graphviz.
std::string as_dot(const std::deque<Cover>& covers);

/// The productions of the rule that `place`, a line or a `file:line`, names. Throws `UsageError` if it names
/// none.
std::vector<const mdesc::Production*> productions_at(const std::string& place,
                                                     const DescribedTarget& described);
/// What became of the rule at each node that has its operator, a line for each.
std::string why_not(const std::vector<const mdesc::Production*>& rule, const Cover& cover);

}  // namespace tessera::cli
