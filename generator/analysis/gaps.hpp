#pragma once

#include "generator/analysis/reachable.hpp"

namespace tessera::generator {

/// A tree without a cover, all of whose subtrees have one. Its root is its last node.
struct Gap {
  Nodes tree;
  /// Whether `dp` agrees. If not, only guards on several nodes could cover such trees, and they held on every
  /// one that was tried.
  bool is_confirmed;
};

/// A smallest gap for each of the terminals that has one, the smallest first. Nothing if the grammar is too
/// large to tell.
std::optional<std::vector<Gap>> find_gaps(const mdesc::Grammar& grammar,
                                          std::span<const ir::Terminal> terminals);

}  // namespace tessera::generator
