// The IR's operators on the host's own types. Integers are unsigned, so they wrap.
#pragma once

#include <bit>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "ir/operators.hpp"

namespace tessera::pcode {

template <ir::Type type>
using Native =
    std::tuple_element_t<index(type) - 1, std::tuple<std::uint8_t, std::uint16_t, std::uint32_t,
                                                     std::uint64_t, float, double, long double, __float128>>;

template <class T>
constexpr auto with_sign(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_signed_t<T>>(value);
  } else {
    return value;
  }
}

template <class T>
constexpr T magnitude(T value) {
  if constexpr (std::is_same_v<T, float>) return __builtin_fabsf(value);
  if constexpr (std::is_same_v<T, double>) return __builtin_fabs(value);
  if constexpr (std::is_same_v<T, long double>) return __builtin_fabsl(value);
  if constexpr (std::is_same_v<T, __float128>) return __builtin_fabsf128(value);
}

template <ir::Op op, class Result, class T>
[[gnu::always_inline]] inline Result compute(T a) {
  using enum ir::Op;
  if constexpr (op == neg) return -a;
  if constexpr (op == abs) return magnitude(a);
  if constexpr (op == clz) return std::countl_zero(a);
  if constexpr (op == ctz) return std::countr_zero(a);
  if constexpr (op == popcount) return std::popcount(a);
  if constexpr (op == bswap) return __builtin_bswap64(a) >> (64 - 8 * sizeof a);
  if constexpr (op == sext || op == itof) return static_cast<Result>(with_sign(a));
  if constexpr (op == ftoi) return static_cast<std::make_signed_t<Result>>(a);
  if constexpr (op == zext || op == utof || op == ftou || op == fext || op == ftrunc)
    return static_cast<Result>(a);
}

template <ir::Op op, class Result, class T>
[[gnu::always_inline]] inline Result compute(T a, T b) {
  using enum ir::Op;
  constexpr unsigned count_mask = 8 * sizeof a - 1;
  if constexpr (op == add) return a + b;
  if constexpr (op == sub) return a - b;
  if constexpr (op == mul) return a * b;
  if constexpr (op == div) return with_sign(a) / with_sign(b);
  if constexpr (op == rem) return with_sign(a) % with_sign(b);
  if constexpr (op == udiv) return a / b;
  if constexpr (op == urem) return a % b;
  if constexpr (op == bit_and) return a & b;
  if constexpr (op == bit_or) return a | b;
  if constexpr (op == bit_xor) return a ^ b;
  if constexpr (op == shl) return a << (b & count_mask);
  if constexpr (op == shr) return a >> (b & count_mask);
  if constexpr (op == sar) return with_sign(a) >> (b & count_mask);
  if constexpr (op == eq) return a == b;
  if constexpr (op == ne) return a != b;
  if constexpr (op == lt) return with_sign(a) < with_sign(b);
  if constexpr (op == le) return with_sign(a) <= with_sign(b);
  if constexpr (op == gt) return with_sign(a) > with_sign(b);
  if constexpr (op == ge) return with_sign(a) >= with_sign(b);
  if constexpr (op == ult) return a < b;
  if constexpr (op == ule) return a <= b;
  if constexpr (op == ugt) return a > b;
  if constexpr (op == uge) return a >= b;
  if constexpr (op == unordered) return __builtin_isunordered(a, b);
}

}  // namespace tessera::pcode
