// The builder's simplifications: those that cost one look at an operand and shrink every later phase's work.
#include <bit>

#include "ir/builder.hpp"
#include "support/bits.hpp"

namespace tessera::ir {

std::optional<Value> Builder::fold(Op op, Type type, Value a, Value b) {
  const Node& left = function_.nodes[a];
  const Node& right = function_.nodes[b];
  if (left.op != Op::constant || right.op != Op::constant || left.type != right.type) return std::nullopt;
  const auto bits = evaluate(op, type, left.type, function_.bits_of(left), function_.bits_of(right));
  if (!bits) return std::nullopt;
  return constant(type, *bits);
}

std::optional<Value> Builder::simplify_with_constant(Op op, Value a, std::int64_t b) {
  const Node left = function_.nodes[a];
  const Type type = left.type;
  const std::uint64_t magnitude = zero_extend(b, bit_width(type));
  const auto with = [&](Op other, Value value, std::uint64_t number) {
    return binary(other, value, integer(type, number));
  };

  switch (op) {
    case Op::add:
      if (b == 0) return a;
      if (left.op != Op::add) break;
      if (const auto inner = integer_of(left.operand(1)))
        return with(op, left.operand(0), magnitude + *inner);
      break;
    case Op::sub: return with(Op::add, a, -magnitude);
    case Op::bit_or:
    case Op::bit_xor:
    case Op::shl:
    case Op::shr:
    case Op::sar:
      if (b == 0) return a;
      break;
    case Op::bit_and:
      if (b == -1) return a;
      break;
    case Op::mul:
      if (std::has_single_bit(magnitude)) return with(Op::shl, a, std::countr_zero(magnitude));
      break;
    case Op::div:
      if (b == 1) return a;
      break;
    case Op::udiv:
      if (std::has_single_bit(magnitude)) return with(Op::shr, a, std::countr_zero(magnitude));
      break;
    case Op::urem:
      if (std::has_single_bit(magnitude)) return with(Op::bit_and, a, magnitude - 1);
      break;
    case Op::eq:
    case Op::ne:
      if (b == 0 && is_comparison(left.op)) {
        if (op == Op::ne) return a;
        const auto opposite = negated(left.op, left.source);
        if (opposite) return binary(*opposite, left.operand(0), left.operand(1));
      } else if (left.op == Op::sext || left.op == Op::zext) {
        const auto fits = left.op == Op::sext ? fits_signed : fits_unsigned;
        if (fits(b, bit_width(left.source))) return binary(op, left.operand(0), integer(left.source, b));
      }
      break;
    default: break;
  }
  return std::nullopt;
}

std::optional<Value> Builder::simplify_conversion(Op op, Type type, Value a) {
  const Node inner = function_.nodes[a];
  if (inner.op != Op::sext && inner.op != Op::zext) return std::nullopt;
  if (op == Op::trunc || op == inner.op || (op == Op::sext && inner.op == Op::zext)) {
    return resize(type, inner.operand(0), inner.op == Op::sext);
  }
  return std::nullopt;
}

}  // namespace tessera::ir
