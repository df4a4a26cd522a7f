#pragma once

#include "frontend/c/types/type_table.hpp"
#include "ir/module.hpp"

namespace tessera::c {

/// Says in the IR's terms how C's types are passed and returned.
class Signatures {
 public:
  Signatures(const TypeTable& types, ir::Module& module) : types_(types), module_(module) {}

  /// Of a function with a prototype, with no arguments beyond it.
  ir::SignatureId of(Type function);
  ir::SignatureId of_call(Type function, std::span<const Type> arguments);
  ir::AggregateId aggregate(Type record);

  /// Whether a value is neither passed nor returned: `void`, or an empty struct.
  bool is_omitted(Type type) const { return types_[type].is_void() || types_[type].size == 0; }
  /// A transparent union is passed as its first member.
  Type carrier(Type parameter) const {
    return types_.record(parameter).is_transparent ? types_.members(parameter)[0].type.plain() : parameter;
  }

 private:
  ir::Passed passed(Type type);
  void add_fields(Type type, std::uint64_t offset, ir::Aggregate& whole);

  const TypeTable& types_;
  ir::Module& module_;
  std::vector<ir::SignatureId> by_type_entry_;
  IdVector<RecordId, ir::AggregateId> aggregates_;
};

}  // namespace tessera::c
