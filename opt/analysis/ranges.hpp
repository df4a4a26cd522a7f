#pragma once

#include "opt/analysis/conditions.hpp"
#include "opt/analysis/flow.hpp"

namespace tessera::opt {

/// The least and the greatest that an integer can be, read as signed.
struct Range {
  std::int64_t low;
  std::int64_t high;

  static Range of(Type type);
  bool is_natural() const { return low >= 0; }
  bool lies_in(const Range& other) const { return low >= other.low && high <= other.high; }
};

/// The ranges of values at a point, for a pass that visits the blocks in `Flow::tree_order`.
class Ranges {
 public:
  Ranges(Graph& graph, const Flow& flow) : graph_(graph), flow_(flow) {}

  void enter(BlockId block);
  /// From here on, in the blocks that the current one dominates.
  void learn(const Condition& condition, bool outcome);
  /// Takes in a pure value whose operands are known.
  void define(Value value);

  Range operator[](Value value) const;
  /// Of a node that gives an integer.
  Range result_of(const Node& node) const;

 private:
  struct Change {
    BlockId block;
    Value value;
    Range former;
  };

  Range of_parameter(Value parameter, std::size_t position);
  std::optional<Range> of_arithmetic(const Node& node, Range a, Range b) const;
  void narrow(Value value, Range range);
  void set(Value value, Range range);

  Graph& graph_;
  const Flow& flow_;
  BlockId block_ = Graph::entry;
  /// An empty one stands for all of the type.
  IdVector<Value, Range> ranges_;
  std::vector<Change> changes_;
};

}  // namespace tessera::opt
