#pragma once

#include "opt/graph.hpp"

namespace tessera::opt {

/// Makes pure nodes for a pass. Each pass says where they go.
class NodeMaker {
 public:
  explicit NodeMaker(Graph& graph) : graph(graph) {}
  virtual ~NodeMaker() = default;

  virtual Value make(const Node& node) = 0;

  Value unary(Op op, Value a) { return make({.op = op, .type = graph.type_of(a), .in = {index(a)}}); }
  Value binary(Op op, Value a, Value b) {
    const Type type = graph.type_of(a);
    if (is_comparison(op))
      return make({.op = op, .type = Type::i32, .source = type, .in = {index(a), index(b)}});
    return make({.op = op, .type = type, .in = {index(a), index(b)}});
  }
  Value with(Op op, Value a, std::int64_t number) {
    return binary(op, a, graph.integer(graph.type_of(a), number));
  }
  Value convert(Op op, Type type, Value a) {
    return make({.op = op, .type = type, .source = graph.type_of(a), .in = {index(a)}});
  }
  Value resize(Type type, Value a, bool is_signed = false) {
    if (type == graph.type_of(a)) return a;
    return convert(bit_width(type) < bit_width(graph.type_of(a)) ? Op::trunc
                   : is_signed                                   ? Op::sext
                                                                 : Op::zext,
                   type, a);
  }
  Value select(Value condition, Value a, Value b) {
    return make({.op = Op::select, .type = graph.type_of(a), .in = {index(condition), index(a), index(b)}});
  }

  /// `none` unless the node has one or two operands, all constants, and a result for them.
  Value fold_constants(const Node& node) {
    const unsigned count = info(node.op).operand_count;
    if (!is_pure(node.op) || count == 0 || count > 2) return Value::none;
    const Node a = graph[node.operand(0)];
    const Node b = graph[node.operand(count - 1)];
    if (a.op != Op::constant || b.op != Op::constant) return Value::none;
    const auto bits =
        ir::evaluate(node.op, node.type, a.type, graph.source.bits_of(a), graph.source.bits_of(b));
    return bits ? graph.constant(node.type, *bits) : Value::none;
  }

  Graph& graph;
};

/// Appends the nodes to a list.
class Appender final : public NodeMaker {
 public:
  using NodeMaker::NodeMaker;

  Value make(const Node& node) override {
    const Value folded = fold_constants(node);
    return folded != Value::none ? folded : code.emplace_back(graph.add(node));
  }
  /// Moves them to before the block's terminator.
  void finish_in(BlockId block) {
    graph[block].code.insert(graph[block].code.end() - 1, code.begin(), code.end());
    code.clear();
  }

  Values code;
};

}  // namespace tessera::opt
