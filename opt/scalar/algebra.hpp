#pragma once

#include "opt/scalar/node_maker.hpp"

namespace tessera::opt {

/// Applies the rules of opt/algebra.mdesc. It labels each value once, so a value's node must not change after
/// it has been an operand here.
class Algebra {
 public:
  explicit Algebra(NodeMaker& maker) : maker_(maker), graph_(maker.graph) {}

  /// A simpler value for a pure node, or `none`. Its operands are as simple as they get, not all constants,
  /// and a constant one stands second if it can.
  Value rewrite(const Node& node);

  // For the generated rules

  const Node& operator[](Value value) const { return graph_[value]; }
  Value integer(Type type, std::int64_t value) { return graph_.integer(type, value); }
  Value make(Op op, Type type, Value a, Value b = Value{0}, Value c = Value{0});

 private:
  std::uint32_t label(const Node& node);
  std::uint16_t state_of(Value value);

  NodeMaker& maker_;
  Graph& graph_;
  /// 0 until it is known, since some rule covers every tree.
  IdVector<Value, std::uint16_t> states_;
};

}  // namespace tessera::opt
