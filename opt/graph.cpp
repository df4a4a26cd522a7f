#include "opt/graph.hpp"

#include <algorithm>

namespace tessera::opt {

Graph::Graph(ir::Function function) : source(std::move(function)) {
  replacements_.reserve(2 * value_count());
  while (replacements_.size() < value_count()) replacements_.add(replacements_.next_id());
  for (const ir::PositionMark& mark : source.positions) {
    positions.resize(index(mark.first), positions.empty() ? ir::Position() : positions.back());
    positions.push_back(mark.position);
  }
  if (!positions.empty()) positions.resize(value_count(), positions.back());

  IdVector<BlockId, BlockId> renamed(source.blocks.size());
  for (const BlockId id : source.order) renamed[id] = blocks.add({});
  for (const BlockId id : source.order) import_block(id, renamed);
  add_dispatch();
  apply_replacements();
}

void Graph::import_block(BlockId id, const IdVector<BlockId, BlockId>& renamed) {
  const ir::Block& old = source.blocks[id];
  Block& block = blocks[renamed[id]];
  block.symbol = old.symbol;
  block.code.reserve(old.end - old.first);
  for (std::uint32_t at = old.first; at < old.end; ++at) {
    const Value value{at};
    if (is_floating((*this)[value].op)) {
      replace(value, floating_.try_emplace((*this)[value], value).first->second);
    } else {
      (is(value, Op::parameter) ? block.parameters : block.code).push_back(value);
    }
  }

  Node& last = (*this)[block.code.back()];
  if (last.op == Op::multiway) {
    std::unordered_map<BlockId, BlockId> numbers;
    for (ir::Case& item : std::span(source.cases).subspan(last.list_start() - 1, last.list_size() + 1)) {
      const auto [entry, is_new] = numbers.try_emplace(item.target, static_cast<BlockId>(block.edges.size()));
      if (is_new) block.edges.push_back({renamed[item.target]});
      item.target = entry->second;
    }
    return;
  }
  source.for_each_target(last, [&](BlockId target) { block.edges.push_back({renamed[target]}); });
  if (last.op != Op::jump) return;
  block.edges[0].arguments.assign(list(last).begin(), list(last).end());
  last = {.op = Op::jump};
}

void Graph::add_dispatch() {
  const std::size_t count = blocks.size();
  std::vector<Edge> entries;
  for (std::uint32_t number = 0; number < count; ++number) {
    const ir::SymbolId symbol = std::exchange(blocks[BlockId{number}].symbol, ir::SymbolId::none);
    if (symbol == ir::SymbolId::none) continue;
    entries.push_back({add_block({BlockId{number}})});
    blocks.back().symbol = symbol;
  }
  const BlockId dispatch = entries.empty() ? BlockId::none : add_block({});
  for (Block& block : std::span(blocks).first(count)) {
    Node& last = (*this)[block.code.back()];
    if (last.op != Op::jump_indirect) continue;
    if (entries.empty()) {
      last = {.op = Op::trap};
    } else {
      block.edges = {{dispatch}};
    }
  }
  if (entries.empty()) return;
  blocks[dispatch].edges = std::move(entries);
  blocks[dispatch].is_dispatch = true;
}

bool Graph::can_speculate(const Node& node) const {
  if (!has(node.op, ir::partial) || is_float(node.type)) return is_pure(node.op);
  if (info(node.op).operand_count == 1) return false;
  const std::int64_t right = integer_of(node.operand(1)).value_or(-1);
  const bool is_shift = node.op == Op::shl || node.op == Op::shr || node.op == Op::sar;
  return is_shift ? right >= 0 && right < bit_width(node.type) : right != 0 && right != -1;
}

Value Graph::add(const Node& node) {
  if (is_floating(node.op)) {
    const auto [entry, is_new] = floating_.try_emplace(node, source.nodes.next_id());
    if (!is_new) return entry->second;
  }
  if (!positions.empty()) positions.emplace_back();
  replacements_.add(replacements_.next_id());
  return source.nodes.add(node);
}

Value Graph::clone(Value value) {
  Node node = (*this)[value];
  if (node.op == Op::call || node.op == Op::ret) {
    const Values items(list(node).begin() - (node.op == Op::call ? 1 : 0), list(node).end());
    source.lists.insert(source.lists.end(), items.begin(), items.end());
    node.in[1] = source.lists.size() - node.list_size();
  }
  const Value copy = add(node);
  if (!positions.empty()) positions[copy] = positions[value];
  return copy;
}

Value Graph::constant(Type type, ir::Bits bits) {
  if (bit_width(type) <= 64) return add(ir::constant_node(type, bits.low));
  source.wide_constants.push_back(bits);
  return add(ir::constant_node(type, source.wide_constants.size() - 1));
}

Value Graph::add_parameter(BlockId block, Type type) {
  return blocks[block].parameters.emplace_back(add({.op = Op::parameter, .type = type}));
}

BlockId Graph::add_block(Edge exit) {
  Block block{.code = {add({.op = Op::jump})}};
  block.edges.push_back(std::move(exit));
  return blocks.add(std::move(block));
}

BlockId Graph::split_edge(BlockId from, std::size_t number) {
  const BlockId middle = add_block(std::move(blocks[from].edges[number]));
  blocks[from].edges[number] = {middle};
  return middle;
}

BlockId Graph::split_block(BlockId block, std::size_t position) {
  Values& code = blocks[block].code;
  Block rest{.code = {code.begin() + position, code.end()}, .edges = std::move(blocks[block].edges)};
  code.resize(position);
  code.push_back(add({.op = Op::jump}));
  blocks[block].edges = {{blocks.next_id()}};
  return blocks.add(std::move(rest));
}

void Graph::set_jump(BlockId block, Edge exit) {
  (*this)[blocks[block].code.back()] = {.op = Op::jump};
  blocks[block].edges.clear();
  blocks[block].edges.push_back(std::move(exit));
}

void Graph::apply_replacements() {
  if (!std::exchange(has_replacements_, false)) return;
  for (Block& block : blocks) {
    std::erase_if(block.code, [&](Value value) { return is_replaced(value); });
    for (const Value value : block.code)
      change_operands(value, [&](Value operand) { return resolve(operand); });
    for (Edge& edge : block.edges) {
      for (Value& argument : edge.arguments) argument = resolve(argument);
    }
  }
}

}  // namespace tessera::opt
