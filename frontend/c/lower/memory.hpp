#pragma once

#include "frontend/c/types/type_table.hpp"
#include "ir/builder.hpp"

namespace tessera::c {

/// Where an object is: in an IR variable, or at an address. Its type says how well that is aligned.
struct Storage {
  Type type{};
  ir::Value address = ir::Value::none;
  ir::VariableId variable = ir::VariableId::none;
  MemberId bit_field = MemberId::none;
};

/// Reads and writes objects. The value of an aggregate is its address.
class Memory {
 public:
  Memory(const TypeTable& types, ir::Builder& builder) : types_(types), builder_(builder) {}

  ir::Value load(const Storage& source);
  /// Gives the value that the object then has.
  ir::Value store(const Storage& target, ir::Value value);
  /// `source` is the type of the aggregate at `address`.
  void copy(const Storage& target, ir::Value address, Type source);
  void clear(const Storage& target);
  /// One of the two numbers that a complex number or an `__int128` is made of.
  Storage part(const Storage& pair, unsigned position);

 private:
  ir::Access access(Type type, ir::Type scalar, unsigned offset) const;
  ir::Value size_of(Type type) { return builder_.integer(builder_.pointer_type(), types_[type].size); }
  ir::Value apply(ir::Op op, ir::Value value, std::int64_t number);

  ir::Type working_type(const Member& field) const;
  ir::Value load_bit_field(const Storage& source);
  void store_bit_field(const Storage& target, ir::Value value);
  ir::Value extract(ir::Value bits, unsigned shift, unsigned width, bool is_signed);

  const TypeTable& types_;
  ir::Builder& builder_;
};

}  // namespace tessera::c
