#include "opt/scalar/algebra.hpp"

#include "algebra_rules.hpp"

namespace tessera::opt {

namespace rules = rewrites::algebra;

Value Algebra::rewrite(const Node& node) {
  const std::uint32_t row = label(node) >> 16;
  for (std::uint32_t at = rules::first_candidates[row]; at < rules::first_candidates[row + 1]; ++at) {
    if (const std::optional<Value> result = rules::forms<Algebra>[rules::candidates[at]](node, *this))
      return *result;
  }
  return Value::none;
}

Value Algebra::make(Op op, Type type, Value a, Value b, Value c) {
  const Type source = is_conversion(op) || is_comparison(op) ? graph_.type_of(a) : Type::none;
  return maker_.make({.op = op, .type = type, .source = source, .in = {index(a), index(b), index(c)}});
}

std::uint32_t Algebra::label(const Node& node) {
  std::array<matching::Transition, 3> labels{};
  for (unsigned position = 0; position < rules::operand_counts[index(node.op)]; ++position)
    labels[position] = state_of(node.operand(position));
  const ir::TreeNode tree{
      .terminal = static_cast<ir::Terminal>(node.op), .kids = {0, 1, 2}, .value = node.integer()};
  return rules::label_one(tree, labels.data());
}

std::uint16_t Algebra::state_of(Value value) {
  if (index(value) >= states_.size()) states_.resize(graph_.value_count());
  if (states_[value] == 0) {
    const std::uint16_t state = matching::state_of(label(graph_[value]));
    states_[value] = state;
  }
  return states_[value];
}

}  // namespace tessera::opt
