#pragma once

#include <functional>

#include "frontend/c/sema/expansions/steps.hpp"

namespace tessera::c {

/// Numbered as the `__ATOMIC_` macros are.
enum class MemoryOrder : std::uint8_t { relaxed, consume, acquire, release, acquire_release, sequential };

/// Builds the atomic accesses to one object. One of up to a pointer's size that is a power of 2 is read and
/// written as an integer, between fences; any other goes to libatomic.
class AtomicObject {
 public:
  /// Has `address` computed among the steps, which must come before the accesses.
  AtomicObject(Steps& steps, ExprId address);

  /// Without qualifiers.
  Type type() const { return type_; }

  ExprId load(MemoryOrder order) const;
  /// Its value is the one stored.
  ExprId store(ExprId value, MemoryOrder order) const;
  /// Tells whether it stored `desired`. If not, the lvalue `expected`, which is `located`, gets what it
  /// found.
  ExprId compare_exchange(ExprId expected, ExprId desired) const;
  /// Replaces the value by what `compute` makes of it. That may run many times.
  ExprId update(const std::function<ExprId(ExprId old)>& compute, bool yields_old_value) const;

 private:
  Steps new_steps() const { return {build_, location_}; }
  bool is_word() const;
  ExprId new_temporary() const { return build_.local(build_.temporary(type_), location_); }
  ExprId object() const;
  ExprId bits_of(ExprId lvalue) const;
  ExprId set_bits(ExprId lvalue, ExprId bits) const;
  ExprId call(const std::string& name, std::initializer_list<ExprId> lvalues) const;

  TreeBuilder& build_;
  Location location_;
  ExprId address_;
  Type type_;
  Type bits_type_;  ///< The error type if it needs libatomic.
};

}  // namespace tessera::c
