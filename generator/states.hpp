// Dynamic programming, done once for each state instead of once for each node.
//
// A state is the cost of each nonterminal at a node, less the cheapest. An operator sees only some
// nonterminals of each operand, so it sorts the states into far fewer views, and has one transition for each
// combination of views and each outcome of its tests.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "generator/normal_form.hpp"
#include "ir/tree_node.hpp"

namespace tessera::generator {

inline constexpr unsigned state_limit = 4000;
using ir::no_production;

struct Transition {
  unsigned state;
  unsigned choices;  ///< Its row of `Automaton::choices`.
};

struct OperatorTable {
  OperatorGroup group;
  /// The masks of tests that can hold together, sorted.
  std::vector<std::uint64_t> outcomes{};
  /// For each operand, the view of each state. An operand that the operator lacks has one view.
  std::array<std::vector<unsigned>, 3> view_of_state{};
  std::array<unsigned, 3> view_counts{};
  /// By the first operand's view, then the second's, the third's and the outcome.
  std::vector<Transition> transitions{};

  Transition transition(std::array<unsigned, 3> views, std::uint64_t outcome) const {
    const std::size_t combination = (views[0] * view_counts[1] + views[1]) * view_counts[2] + views[2];
    return transitions[combination * outcomes.size() +
                       (std::ranges::lower_bound(outcomes, outcome) - outcomes.begin())];
  }
};

struct Automaton {
  unsigned state_count;
  /// The production to use for each of the grammar's nonterminals. State 0 and row 0 cover nothing.
  std::vector<std::vector<unsigned>> choices;
  std::vector<OperatorTable> tables;
};

/// Nothing if the states do not close within the limits.
std::optional<Automaton> build_automaton(const mdesc::Grammar& grammar);

}  // namespace tessera::generator
