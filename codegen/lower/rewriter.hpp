#pragma once

#include "codegen/symbols.hpp"

namespace tessera::codegen {

/// Writes a function's nodes anew. It does not use the builder, which would undo some expansions.
class Rewriter {
 public:
  Rewriter(ir::Function& function, Symbols& symbols)
      : function_(function), symbols_(symbols), layout_(symbols.module().layout) {}
  virtual ~Rewriter() = default;

  void run();

 protected:
  /// Adds what takes the place of the next old node. Its operands are old values too.
  virtual void replace(const ir::Node& old) = 0;
  /// The functions below add their nodes through this one.
  virtual ir::Value make(const ir::Node& node) { return function_.nodes.add(node); }

  ir::Type type_of(ir::Value value) const { return function_.nodes[value].type; }
  std::optional<std::int64_t> integer_of(ir::Value value) const;

  ir::Value constant(ir::Type type, ir::Bits bits);
  ir::Value integer(ir::Type type, std::uint64_t number) {
    return constant(type, ir::integer_bits(type, number));
  }
  ir::Value convert(ir::Op op, ir::Type type, ir::Value a);
  ir::Value apply(ir::Op op, ir::Value a, ir::Value b = ir::Value::none);
  ir::Value with(ir::Op op, ir::Value a, std::uint64_t number) {
    return apply(op, a, integer(type_of(a), number));
  }
  ir::Value select(ir::Value condition, ir::Value a, ir::Value b);

  /// The address of new memory for one value.
  ir::Value new_slot(ir::Type type);
  ir::Value offset(ir::Value address, std::uint64_t bytes) {
    return bytes == 0 ? address : with(ir::Op::add, address, bytes);
  }
  ir::Value load(ir::Type type, ir::Value address, ir::Access access = {});
  void store(ir::Value address, ir::Value value, ir::Access access = {});

  ir::Function& function_;
  Symbols& symbols_;
  const ir::DataLayout& layout_;
};

}  // namespace tessera::codegen
