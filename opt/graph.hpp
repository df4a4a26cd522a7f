// A function in the form that passes edit. Nodes keep their numbers, and a block lists those that it runs.
//
// Constants, symbols and slots belong to no block, and each exists once. Any edge can carry arguments. A
// `jump_indirect` has one edge, to a dispatch block that stands for no code and leads to each named block.
#pragma once

#include <bit>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/module.hpp"

namespace tessera::opt {

using ir::BlockId;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using Values = std::vector<Value>;

struct Edge {
  BlockId target;
  Values arguments{};
};

struct Block {
  Values parameters{};
  Values code{};  ///< It ends with the terminator. A block that was removed has none.
  /// Of a `branch`: if true, and if false. Of a `switch`: the default, and then those that its cases name by
  /// position.
  std::vector<Edge> edges{};
  ir::SymbolId symbol = ir::SymbolId::none;
  bool is_dispatch = false;

  bool is_removed() const { return code.empty(); }
  /// Whether only an indirect jump leads here, so that no code can be put on the way.
  bool is_pinned() const { return is_dispatch || symbol != ir::SymbolId::none; }
};

constexpr bool is_floating(Op op) {
  return op == Op::constant || op == Op::symbol || op == Op::slot;
}

/// Whether its value depends on its operands alone.
constexpr bool is_pure(Op op) {
  return (info(op).properties & (ir::pinned | ir::effect | ir::reads)) == 0;
}

constexpr bool is_slow(Op op) {
  return op == Op::mul || op == Op::div || op == Op::udiv || op == Op::rem || op == Op::urem;
}

struct NodeHash {
  std::size_t operator()(const Node& node) const {
    const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(node);
    const std::uint64_t mixed = (words[0] * 0x9E3779B97F4A7C15U ^ words[1]) * 0xD6E8FEB86659FD93U;
    return mixed >> 32;
  }
};

class FlowShape;

class Graph {
 public:
  static constexpr BlockId entry{0};

  Graph() = default;
  explicit Graph(ir::Function function);

  const Node& operator[](Value value) const { return source.nodes[value]; }
  Node& operator[](Value value) { return source.nodes[value]; }
  Block& operator[](BlockId id) { return blocks[id]; }
  const Block& operator[](BlockId id) const { return blocks[id]; }
  std::size_t value_count() const { return source.nodes.size(); }
  Type type_of(Value value) const { return (*this)[value].type; }
  bool is(Value value, Op op) const { return (*this)[value].op == op; }
  Value operand(Value value, unsigned position) const { return (*this)[value].operand(position); }
  const Node& terminator(BlockId id) const { return (*this)[blocks[id].code.back()]; }
  std::optional<std::int64_t> integer_of(Value value) const {
    const Node& node = (*this)[value];
    return node.op == Op::constant && is_integer(node.type) ? std::optional(node.integer()) : std::nullopt;
  }
  /// Whether the node is pure and has a result for any values of its operands, so that it can run anywhere.
  bool can_speculate(const Node& node) const;
  std::span<Value> list(const Node& node) {
    return {source.lists.data() + node.list_start(), node.list_size()};
  }

  /// The caller puts it in a block, unless it floats.
  Value add(const Node& node);
  /// Adds a copy with a list of its own, and the source position of the original.
  Value clone(Value value);
  Value integer(Type type, std::int64_t value) {
    return add(ir::constant_node(type, sign_extend(value, bit_width(type))));
  }
  Value constant(Type type, ir::Bits bits);
  Value add_parameter(BlockId block, Type type);
  /// A new block that holds only a jump.
  BlockId add_block(Edge exit);
  /// Puts a new block on the edge, with the arguments after it.
  BlockId split_edge(BlockId from, std::size_t number);
  /// Moves the code from `position` on to a new block, which the old one jumps to.
  BlockId split_block(BlockId block, std::size_t position);
  void set_jump(BlockId block, Edge exit);
  void insert_at_end(BlockId block, Value value) {
    blocks[block].code.insert(blocks[block].code.end() - 1, value);
  }

  /// Takes effect in `resolve`, and for all uses in `apply_replacements`.
  void replace(Value old, Value by) {
    replacements_[old] = by;
    has_replacements_ = true;
  }
  Value resolve(Value value) {
    while (replacements_[value] != value) value = replacements_[value] = replacements_[replacements_[value]];
    return value;
  }
  bool is_replaced(Value value) const { return replacements_[value] != value; }
  void apply_replacements();

  /// Stores what `change(operand)` gives in the place of each operand. `change` may add nodes, but no lists.
  template <class Change>
  void change_operands(Value value, Change change) {
    const Node node = (*this)[value];
    for (unsigned position = 0; position < info(node.op).operand_count; ++position) {
      const Value changed = change(node.operand(position));
      (*this)[value].in[position] = index(changed);
    }
    if (node.op != Op::call && node.op != Op::ret) return;
    for (Value& item : list(node)) item = change(item);
  }

  /// Calls `visit(operand)` for the operands of a block's code, and for the arguments of its edges.
  template <class Visit>
  void for_each_use(const Block& block, Visit visit) const {
    for (const Value value : block.code) source.for_each_operand((*this)[value], visit);
    for (const Edge& edge : block.edges) {
      for (const Value argument : edge.arguments) visit(argument);
    }
  }

  /// Holds the nodes and the side tables. Its own blocks, and the targets in its nodes, mean nothing.
  ir::Function source;
  IdVector<BlockId, Block> blocks;
  /// By node; empty if the function has none.
  IdVector<Value, ir::Position> positions;
  /// For `Flow` alone.
  std::shared_ptr<FlowShape> last_flow;

 private:
  void import_block(BlockId id, const IdVector<BlockId, BlockId>& renamed);
  void add_dispatch();

  IdVector<Value, Value> replacements_;
  bool has_replacements_ = false;
  std::unordered_map<Node, Value, NodeHash> floating_;
};

}  // namespace tessera::opt
