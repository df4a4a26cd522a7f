// What can be told about memory without trusting types: which object an address lies in, and where.
#pragma once

#include "opt/calls/effects.hpp"

namespace tessera::opt {

/// `size` bytes at `offset` from `base`.
struct Area {
  static constexpr std::uint64_t any_size = std::uint64_t{1} << 62;

  Value base;
  std::int64_t offset;
  std::uint64_t size;
  Value object;  ///< The slot or the symbol that it lies in; `none` if that is unknown.

  bool covers(const Area& other) const {
    return base == other.base && size != any_size && other.size <= size &&
           std::uint64_t(other.offset) - offset <= size - other.size;
  }
};

class Aliases {
 public:
  Aliases(Graph& graph, const Context& context);

  Area area_at(Value address, std::uint64_t size) const;
  /// Of a `load`, or what a `store`, a `copy_memory` or a `zero_memory` writes.
  Area area_of(const Node& node) const;
  bool may_overlap(const Area& a, const Area& b) const;
  bool writes(const Node& node) const {
    return has(node.op, ir::writes) &&
           (node.op != Op::call || effects_of(node, graph_, context_) == Effects::any);
  }
  /// `write` is any node that `writes`.
  bool may_change(const Node& write, const Area& area) const;

  /// Whether its address can be reached in ways that `area_at` does not see.
  bool escapes(ir::SlotId slot) const { return escapes_[slot] != 0; }
  bool is_private(const Area& area) const {
    return is_in(area, Op::slot) && !escapes(graph_[area.object].slot());
  }
  bool is_in(const Area& area, Op kind) const {
    return area.object != Value::none && graph_.is(area.object, kind);
  }
  /// The data that it lies in, if that never changes.
  const ir::Data* constant_data(const Area& area) const;
  /// Whether reading it cannot fault.
  bool is_readable(const Area& area) const;

  /// Call it before `old` is replaced: a slot escapes if the new form of its address hides it.
  void note_rewrite(Value old, Value by);

 private:
  void find_escapes();
  void escape_unless(Value address, Value kept);
  Value object_of(Value address, unsigned depth) const;

  Graph& graph_;
  const Context& context_;
  IdVector<ir::SlotId, std::uint8_t> escapes_;
};

constexpr bool writes_area(Op op) {
  return op == Op::store || op == Op::copy_memory || op == Op::zero_memory;
}

}  // namespace tessera::opt
