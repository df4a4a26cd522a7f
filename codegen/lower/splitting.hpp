// Values that no class holds become integers that one does: an i64 a pair of i32, and a float its encoding.
#pragma once

#include "codegen/target.hpp"

namespace tessera::codegen {

/// Whether no class holds the type, and its values are split.
inline bool is_split(const Target& target, ir::Type type) {
  using enum ir::Type;
  const bool is_usual = type == i64 || type == f32 || type == f64;
  return (is_usual || (type == f128 && type == target.info.layout.long_double)) && !target.holds(type);
}

/// The type of the parts of a value that is split.
inline ir::Type part_type(const Target& target, ir::Type type) {
  return bit_width(type) >= 64 && target.holds(ir::Type::i64) ? ir::Type::i64 : ir::Type::i32;
}

/// Whether `split_values` computes this arithmetic itself. It shifts only by constants.
bool is_done_in_parts(const Target& target, ir::TypedOperator op);

/// The function has no other arithmetic on such values, and no `switch` on one. Returns whether it changed.
bool split_values(ir::Function& function, const Target& target, Symbols& symbols);

}  // namespace tessera::codegen
