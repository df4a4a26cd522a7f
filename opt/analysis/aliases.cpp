#include "opt/analysis/aliases.hpp"

#include <algorithm>

namespace tessera::opt {
namespace {

constexpr unsigned address_depth = 6;

}  // namespace

Aliases::Aliases(Graph& graph, const Context& context)
    : graph_(graph), context_(context), escapes_(graph.source.slots.size()) {
  if (!escapes_.empty()) find_escapes();
}

/// A slot's address may be added to, as long as `object_of` can still tell it, and used to reach memory.
void Aliases::find_escapes() {
  for (const Block& block : graph_.blocks) {
    for (const Value value : block.code) {
      const Node& node = graph_[value];
      const unsigned addresses = node.op == Op::copy_memory                    ? 2
                                 : node.op == Op::load || writes_area(node.op) ? 1
                                                                               : 0;
      // Half of the depth is left for the rewriting that goes on while this is used.
      const Value kept = node.op == Op::add ? object_of(value, address_depth / 2) : Value::none;
      unsigned position = 0;
      graph_.source.for_each_operand(node, [&](Value operand) {
        if (position++ >= addresses) escape_unless(operand, kept);
      });
    }
    for (const Edge& edge : block.edges) {
      for (const Value argument : edge.arguments) escape_unless(argument, Value::none);
    }
  }
}

void Aliases::escape_unless(Value address, Value kept) {
  if (const Op op = graph_[graph_.resolve(address)].op; op != Op::slot && op != Op::add) return;
  const Value object = object_of(address, address_depth);
  if (object != Value::none && object != kept && graph_.is(object, Op::slot))
    escapes_[graph_[object].slot()] = 1;
}

void Aliases::note_rewrite(Value old, Value by) {
  if (!escapes_.empty() && graph_.is(old, Op::add)) escape_unless(old, object_of(by, address_depth));
}

Value Aliases::object_of(Value address, unsigned depth) const {
  address = graph_.resolve(address);
  const Node& node = graph_[address];
  if (node.op == Op::slot || node.op == Op::symbol) return address;
  if (node.op != Op::add || depth == 0 || node.type != context_.pointer()) return Value::none;
  const Value left = object_of(node.operand(0), depth - 1);
  const Value right = object_of(node.operand(1), depth - 1);
  return left == Value::none ? right : right == Value::none ? left : Value::none;
}

Area Aliases::area_at(Value address, std::uint64_t size) const {
  Area area{graph_.resolve(address), 0, size, object_of(address, address_depth)};
  for (unsigned depth = 0; depth < address_depth && graph_.is(area.base, Op::add); ++depth) {
    const auto offset = graph_.integer_of(graph_.resolve(graph_.operand(area.base, 1)));
    if (!offset || !fits_signed(*offset, bit_width(context_.pointer()) / 2)) break;
    area.offset += *offset;
    area.base = graph_.resolve(graph_.operand(area.base, 0));
  }
  return area;
}

Area Aliases::area_of(const Node& node) const {
  if (node.op == Op::load || node.op == Op::store)
    return area_at(node.operand(0), byte_width(node.operator_type()));
  const std::uint64_t size =
      graph_.integer_of(graph_.resolve(node.operand(node.op == Op::copy_memory ? 2 : 1))).value_or(-1);
  return area_at(node.operand(0), std::min(size, Area::any_size));
}

bool Aliases::may_overlap(const Area& a, const Area& b) const {
  if (a.base == b.base)
    return a.offset < b.offset + std::int64_t(b.size) && b.offset < a.offset + std::int64_t(a.size);
  if (a.object == b.object) return true;
  if (is_private(a) || is_private(b)) return false;
  if (a.object == Value::none || b.object == Value::none) return true;
  // A linker may give two names that other objects define the same address.
  const auto is_foreign = [&](const Area& area) {
    return is_in(area, Op::symbol) &&
           context_.module.symbols[graph_[area.object].symbol()].linkage != ir::Linkage::internal &&
           !context_.symbols[graph_[area.object].symbol()].is_defined;
  };
  const auto is_alias = [&](const Area& area) {
    return is_in(area, Op::symbol) &&
           context_.module.symbols[graph_[area.object].symbol()].alias_of != ir::SymbolId::none;
  };
  return (is_foreign(a) && is_foreign(b)) || is_alias(a) || is_alias(b);
}

bool Aliases::may_change(const Node& write, const Area& area) const {
  if (constant_data(area) != nullptr) return false;
  return writes_area(write.op) ? may_overlap(area_of(write), area) : !is_private(area);
}

const ir::Data* Aliases::constant_data(const Area& area) const {
  return is_in(area, Op::symbol) ? context_.symbols[graph_[area.object].symbol()].constant : nullptr;
}

bool Aliases::is_readable(const Area& area) const {
  if (area.base != area.object || area.offset < 0) return false;
  const Node& object = graph_[area.object];
  const std::uint64_t size = object.op == Op::slot ? graph_.source.slots[object.slot()].size
                                                   : context_.symbols[object.symbol()].size;
  return area.offset + area.size <= size;
}

}  // namespace tessera::opt
