// The arithmetic of descriptions, shared by the generator and the code that it writes. Every function is
// defined on every input, so a matcher may evaluate a guard before it knows that the pattern fits.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

#include "support/bits.hpp"

namespace tessera::arithmetic {

using Integer = std::int64_t;
using Unsigned = std::uint64_t;

// clang-format off
constexpr Integer add(Integer a, Integer b) { return Unsigned(a) + Unsigned(b); }
constexpr Integer subtract(Integer a, Integer b) { return Unsigned(a) - Unsigned(b); }
constexpr Integer multiply(Integer a, Integer b) { return Unsigned(a) * Unsigned(b); }
constexpr Integer negate(Integer a) { return -Unsigned(a); }
constexpr Integer divide(Integer a, Integer b) { return b == 0 ? 0 : b == -1 ? negate(a) : a / b; }
constexpr Integer remainder(Integer a, Integer b) { return subtract(a, multiply(divide(a, b), b)); }

constexpr Integer shift_left(Integer a, Integer b) { return Unsigned(b) < 64 ? Unsigned(a) << b : 0; }
constexpr Integer shift_right(Integer a, Integer b) { return a >> (Unsigned(b) < 64 ? b : 63); }
constexpr Integer bit_and(Integer a, Integer b) { return a & b; }
constexpr Integer bit_or(Integer a, Integer b) { return a | b; }
constexpr Integer bit_xor(Integer a, Integer b) { return a ^ b; }
constexpr Integer bit_not(Integer a) { return ~a; }

constexpr Integer equal(Integer a, Integer b) { return a == b; }
constexpr Integer unequal(Integer a, Integer b) { return a != b; }
constexpr Integer less(Integer a, Integer b) { return a < b; }
constexpr Integer at_most(Integer a, Integer b) { return a <= b; }
constexpr Integer greater(Integer a, Integer b) { return a > b; }
constexpr Integer at_least(Integer a, Integer b) { return a >= b; }
constexpr Integer both(Integer a, Integer b) { return a != 0 && b != 0; }
constexpr Integer either(Integer a, Integer b) { return a != 0 || b != 0; }
constexpr Integer is_zero(Integer a) { return a == 0; }

constexpr Integer fits_signed(Integer a, Integer n) { return n >= 64 || (n > 0 && tessera::fits_signed(a, n)); }
constexpr Integer fits_unsigned(Integer a, Integer n) { return a >= 0 && n >= 0 && shift_right(a, n) == 0; }
constexpr Integer is_power_of_two(Integer a) { return std::has_single_bit(Unsigned(a)); }
constexpr Integer log2(Integer a) { return Integer(std::bit_width(Unsigned(a))) - 1; }
constexpr Integer low_bits(Integer a, Integer n) { return a & subtract(shift_left(1, n), 1); }
// clang-format on

/// 0, or the empty text, outside the list.
template <class Item>
Item element(Integer position, std::initializer_list<Item> list) {
  return Unsigned(position) < list.size() ? list.begin()[position] : Item();
}

}  // namespace tessera::arithmetic
