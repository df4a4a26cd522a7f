#pragma once

#include "opt/graph.hpp"

namespace tessera::opt {

/// A comparison of two values, or of one with a number.
struct Condition {
  Op op;
  Type type;
  Value left;
  Value right;  ///< `none` for the number.
  std::int64_t number;

  /// What a branch on the value tests.
  static Condition of(const Graph& graph, Value value);
};

/// Whether `asked` holds where `known` has that outcome, if that follows.
std::optional<bool> implied(const Condition& known, bool outcome, const Condition& asked);

/// The edge that a `branch` or a `switch` takes for that value.
std::size_t edge_taken(const Graph& graph, const Node& terminator, std::int64_t value);

}  // namespace tessera::opt
