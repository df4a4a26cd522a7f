#include "codegen/lower/rewriter.hpp"

#include <utility>

namespace tessera::codegen {

using ir::Op;
using ir::Type;
using ir::Value;

void Rewriter::run() {
  const IdVector<Value, ir::Node> old = std::exchange(function_.nodes, {});
  auto mark = function_.positions.begin();
  std::uint32_t at = 0;
  for (const ir::BlockId id : function_.order) {
    ir::Block& block = function_.blocks[id];
    block.first = function_.nodes.size();
    for (; at < block.end; ++at) {
      while (mark != function_.positions.end() && mark->first == Value{at})
        mark++->first = function_.nodes.next_id();
      replace(old[Value{at}]);
    }
    block.end = function_.nodes.size();
  }
}

std::optional<std::int64_t> Rewriter::integer_of(Value value) const {
  const ir::Node& node = function_.nodes[value];
  return node.op == Op::constant && is_integer(node.type) ? std::optional(node.integer()) : std::nullopt;
}

Value Rewriter::constant(Type type, ir::Bits bits) {
  if (bit_width(type) > 64) {
    function_.wide_constants.push_back(bits);
    bits = {function_.wide_constants.size() - 1};
  }
  return make(ir::constant_node(type, bits.low));
}

Value Rewriter::convert(Op op, Type type, Value a) {
  return make({.op = op, .type = type, .source = type_of(a), .in = {index(a)}});
}

Value Rewriter::apply(Op op, Value a, Value b) {
  const std::array<std::uint32_t, 3> in{index(a), b == Value::none ? 0 : index(b)};
  if (is_comparison(op)) return make({.op = op, .type = Type::i32, .source = type_of(a), .in = in});
  return make({.op = op, .type = type_of(a), .in = in});
}

Value Rewriter::select(Value condition, Value a, Value b) {
  return make({.op = Op::select, .type = type_of(a), .in = {index(condition), index(a), index(b)}});
}

Value Rewriter::new_slot(Type type) {
  const ir::SlotId slot = function_.slots.add({layout_.size(type), layout_.alignment(type)});
  return make({.op = Op::slot, .type = layout_.pointer, .in = {0, index(slot)}});
}

Value Rewriter::load(Type type, Value address, ir::Access access) {
  return make({.op = Op::load, .type = type, .access = access, .in = {index(address)}});
}

void Rewriter::store(Value address, Value value, ir::Access access) {
  make({.op = Op::store, .source = type_of(value), .access = access, .in = {index(address), index(value)}});
}

}  // namespace tessera::codegen
