#include "ir/evaluate.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "support/bits.hpp"
#include "support/errors.hpp"

namespace tessera::ir {
namespace {

static_assert(std::numeric_limits<long double>::digits == 64, "f80 is computed with the host's long double");

template <class Float>
Float decode(Bits bits) {
  Float value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class Float>
Bits encode(Float value) {
  std::uint64_t words[2] = {};
  std::memcpy(words, &value, std::is_same_v<Float, long double> ? byte_width(Type::f80) : sizeof value);
  return {words[0], words[1]};
}

/// Calls `action` with a zero of the host's type for a float type.
template <class Action>
auto with_host_float(Type type, Action action) {
  switch (type) {
    case Type::f32: return action(0.0F);
    case Type::f64: return action(0.0);
    case Type::f80: return action(0.0L);
    default: return action(WidestFloat{});
  }
}

Bits truth(bool holds) {
  return {holds ? 1U : 0U};
}

Bits sign_bit(Type type) {
  const unsigned position = bit_width(type) - 1;
  const std::uint64_t bit = std::uint64_t{1} << position % 64;
  return position < 64 ? Bits{bit, 0} : Bits{0, bit};
}

[[noreturn]] void not_evaluable(Op op) {
  throw InternalError("'" + std::string(info(op).name) + "' has no value on these types");
}

std::optional<Bits> on_integers(Op op, Type type, Type source, std::int64_t a, std::int64_t b) {
  const unsigned width = bit_width(source);
  const std::uint64_t ua = zero_extend(a, width);
  const std::uint64_t ub = zero_extend(b, width);
  const std::int64_t least = sign_extend(std::uint64_t{1} << (width - 1), width);
  const auto wrapped = [type](std::uint64_t value) { return integer_bits(type, value); };
  const auto overflows = [width](__int128 exact) { return truth(exact != sign_extend(exact, width)); };

  switch (op) {
    case Op::add: return wrapped(ua + ub);
    case Op::sub: return wrapped(ua - ub);
    case Op::mul: return wrapped(ua * ub);
    case Op::mulh: return wrapped((__int128{a} * b) >> width);
    case Op::umulh: return wrapped((static_cast<unsigned __int128>(ua) * ub) >> width);
    case Op::neg: return wrapped(-ua);
    case Op::div:
    case Op::rem:
      if (b == 0 || (a == least && b == -1)) return std::nullopt;
      return wrapped(op == Op::div ? a / b : a % b);
    case Op::udiv:
    case Op::urem:
      if (b == 0) return std::nullopt;
      return wrapped(op == Op::udiv ? ua / ub : ua % ub);
    case Op::bit_and: return wrapped(a & b);
    case Op::bit_or: return wrapped(a | b);
    case Op::bit_xor: return wrapped(a ^ b);
    case Op::bit_not: return wrapped(~a);
    case Op::shl: return ub < width ? std::optional(wrapped(ua << ub)) : std::nullopt;
    case Op::shr: return ub < width ? std::optional(wrapped(ua >> ub)) : std::nullopt;
    case Op::sar: return ub < width ? std::optional(wrapped(a >> ub)) : std::nullopt;
    case Op::clz: return a != 0 ? std::optional(wrapped(width - std::bit_width(ua))) : std::nullopt;
    case Op::ctz: return a != 0 ? std::optional(wrapped(std::countr_zero(ua))) : std::nullopt;
    case Op::popcount: return wrapped(std::popcount(ua));
    case Op::bswap: return wrapped(__builtin_bswap64(ua) >> (64 - width));
    case Op::eq: return truth(a == b);
    case Op::ne: return truth(a != b);
    case Op::lt: return truth(a < b);
    case Op::le: return truth(a <= b);
    case Op::gt: return truth(a > b);
    case Op::ge: return truth(a >= b);
    case Op::ult: return truth(ua < ub);
    case Op::ule: return truth(ua <= ub);
    case Op::ugt: return truth(ua > ub);
    case Op::uge: return truth(ua >= ub);
    case Op::add_overflows: return overflows(__int128{a} + b);
    case Op::sub_overflows: return overflows(__int128{a} - b);
    case Op::mul_overflows: return overflows(__int128{a} * b);
    case Op::umul_overflows: return truth((static_cast<unsigned __int128>(ua) * ub) >> width != 0);
    case Op::sext:
    case Op::trunc: return wrapped(a);
    case Op::zext: return wrapped(ua);
    case Op::itof: return float_bits(type, a);
    case Op::utof: return float_bits(type, ua);
    case Op::bitcast: return Bits{ua};
    default: not_evaluable(op);
  }
}

std::optional<Bits> to_integer(Type type, bool is_signed, WidestFloat value) {
  const auto half_range = static_cast<WidestFloat>(std::uint64_t{1} << (bit_width(type) - 1));
  const WidestFloat below = is_signed ? -half_range - 1 : -1;
  const WidestFloat above = is_signed ? half_range : 2 * half_range;
  if (!(value > below && value < above)) return std::nullopt;
  return integer_bits(type, static_cast<__int128>(value));
}

template <class Float>
std::optional<Bits> on_floats(Op op, Type type, Bits a_bits, Bits b_bits) {
  const auto a = decode<Float>(a_bits);
  const auto b = decode<Float>(b_bits);
  switch (op) {
    case Op::add: return encode(a + b);
    case Op::sub: return encode(a - b);
    case Op::mul: return encode(a * b);
    case Op::div: return encode(a / b);
    case Op::sqrt:
      if constexpr (std::is_same_v<Float, WidestFloat>) {
        return encode(__builtin_sqrtf128(a));
      } else {
        return encode(std::sqrt(a));
      }
    case Op::neg: return Bits{a_bits.low ^ sign_bit(type).low, a_bits.high ^ sign_bit(type).high};
    case Op::abs: return Bits{a_bits.low & ~sign_bit(type).low, a_bits.high & ~sign_bit(type).high};
    case Op::eq: return truth(a == b);
    case Op::ne: return truth(a != b);
    case Op::lt: return truth(a < b);
    case Op::le: return truth(a <= b);
    case Op::gt: return truth(a > b);
    case Op::ge: return truth(a >= b);
    case Op::unordered: return truth(__builtin_isunordered(a, b));
    case Op::fext:
    case Op::ftrunc: return float_bits(type, a);
    case Op::ftoi:
    case Op::ftou: return to_integer(type, op == Op::ftoi, a);
    case Op::bitcast: return integer_bits(type, a_bits.low);
    default: not_evaluable(op);
  }
}

}  // namespace

Bits integer_bits(Type type, std::uint64_t value) {
  return {static_cast<std::uint64_t>(sign_extend(value, bit_width(type)))};
}

Bits float_bits(Type type, WidestFloat value) {
  return with_host_float(type, [&](auto zero) { return encode(static_cast<decltype(zero)>(value)); });
}

WidestFloat float_value(Type type, Bits bits) {
  return with_host_float(type, [&](auto zero) -> WidestFloat { return decode<decltype(zero)>(bits); });
}

std::optional<Bits> evaluate(Op op, Type type, Type source, Bits a, Bits b) {
  if (is_integer(source)) return on_integers(op, type, source, a.low, b.low);
  return with_host_float(source, [&](auto zero) { return on_floats<decltype(zero)>(op, type, a, b); });
}

}  // namespace tessera::ir
