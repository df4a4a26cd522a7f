#pragma once

#include "cli/described/described_target.hpp"
#include "generator/analysis/tree_text.hpp"

namespace tessera::cli {

struct RootGoal {
  std::uint32_t node;
  unsigned nonterminal;
};

/// One function's trees, as the compiler labels them.
struct FunctionTrees {
  std::string name;
  generator::Nodes nodes;
  std::vector<RootGoal> roots;
};

/// What one selector makes of one function.
struct Selection {
  std::uint64_t cost = 0;
  std::uint64_t instructions = 0;
  std::uint64_t bytes = 0;  ///< 0 if the description has no encodings.

  bool operator==(const Selection&) const = default;
};

struct Workload {
  std::vector<FunctionTrees> functions;
  std::vector<Selection> selections;     ///< By function.
  std::vector<std::uint64_t> rule_uses;  ///< By rule, with those of moves, spills and frames.
};

/// Compiles the modules with `target`, which is the described one with a matcher that is built.
Workload select_all(const std::vector<ir::Module>& modules, const mdesc::Grammar& grammar,
                    const Target& target, MatcherKind matcher);

}  // namespace tessera::cli
