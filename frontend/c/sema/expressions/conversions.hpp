#pragma once

#include "frontend/c/sema/analyser.hpp"
#include "frontend/c/sema/declarations/syntax.hpp"

namespace tessera::c {

/// Implicit conversions and casts.
class Conversions : public Analyser {
 public:
  using Analyser::Analyser;

  /// An operand whose value is used: arrays and functions become pointers. Invalid if it has the error type.
  ExprId value(ExprId id) {
    const TypeInfo& type = info_of(id);
    const bool is_plain = type.is_scalar() && type.is_complete && !type_of(id).is_atomic();
    return is_plain && !shared_.in_static_initializer ? id : special_value(id);
  }
  /// `value`, and then the integer promotions.
  ExprId promote(ExprId id) {
    id = value(id);
    return build_.convert(id, promoted_type(id));
  }
  Type promoted_type(ExprId id) const;
  /// An operand that is compared with zero. It is a scalar.
  ExprId condition(ExprId id);
  /// As if by assignment. `purpose` names the construct in messages.
  ExprId convert_implicitly(ExprId id, Type target, std::string_view purpose);
  /// To the type of a parameter, which may be a transparent union.
  ExprId convert_argument(ExprId id, Type parameter);
  ExprId cast(const TypeName& target, ExprId operand);

  /// The bit-field whose value an expression has, or null.
  const Member* bit_field_of(ExprId id) const;
  /// Reports a use of a type that may only be declared, if it is one.
  bool require_supported(Type type, Location location) const;

 private:
  ExprId special_value(ExprId id);
  ExprId decay(ExprId array);
  ExprId read_constant_object(ExprId id);
  void check_pointer_targets(ExprId id, Type target, std::string_view purpose) const;
  bool fits_pointer(ExprId id, Type target) const;
  ExprId wrap_in_union(ExprId id, Type type, const Member& member);
  ExprId cast_value(ExprId operand, Type type, Location location);
};

}  // namespace tessera::c
