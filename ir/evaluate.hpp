#pragma once

#include <cstdint>
#include <optional>

#include "ir/operators.hpp"

namespace tessera::ir {

/// A value of any type. An integer is sign-extended through `low`; a float is its encoding, with zeros above.
struct Bits {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Bits&) const = default;
};

/// Holds a value of every float type exactly.
using WidestFloat = __float128;

/// `value` wrapped around to an integer type.
Bits integer_bits(Type type, std::uint64_t value);
/// `value` rounded to a float type.
Bits float_bits(Type type, WidestFloat value);
WidestFloat float_value(Type type, Bits bits);

/// The result of an arithmetic operator, a comparison or a conversion, or nothing where it is undefined.
/// `type` is that of the result and `source` that of `a`.
std::optional<Bits> evaluate(Op op, Type type, Type source, Bits a, Bits b = {});

}  // namespace tessera::ir
