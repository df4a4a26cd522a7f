// `__int128`. Both halves are unsigned; only the operators know of a sign.
#include <fmt/core.h>

#include "frontend/c/sema/expansions/pairs.hpp"

namespace tessera::c {
namespace {

using ir::Op;

constexpr Type half = unsigned_long_long_type;
constexpr WideBits sign_bit = WideBits{1} << 127;

/// Rounds once, straight to the type.
ir::WidestFloat rounded(ir::Type type, WideBits magnitude) {
  switch (type) {
    case ir::Type::f32: return static_cast<float>(magnitude);
    case ir::Type::f64: return static_cast<double>(magnitude);
    case ir::Type::f80: return static_cast<long double>(magnitude);
    default: return static_cast<ir::WidestFloat>(magnitude);
  }
}

/// Out of range, gcc takes the nearest value.
WideBits truncated(ir::WidestFloat value, bool is_signed) {
  const WideBits greatest = is_signed ? sign_bit - 1 : ~WideBits{0};
  const auto limit = static_cast<ir::WidestFloat>(greatest);
  if (value > 0) return value >= limit ? greatest : static_cast<WideBits>(value);
  if (value < 0 && is_signed) return -value >= limit ? sign_bit : -static_cast<WideBits>(-value);
  return 0;
}

Op without_sign(Op op) {
  switch (op) {
    case Op::lt: return Op::ult;
    case Op::le: return Op::ule;
    case Op::gt: return Op::ugt;
    case Op::ge: return Op::uge;
    default: return op;
  }
}

}  // namespace

ExprId WideIntegers::constant(Type type, WideBits bits) {
  return finish_pair(type, number(half, static_cast<std::int64_t>(bits)),
                     number(half, static_cast<std::int64_t>(bits >> 64)));
}

ExprId WideIntegers::convert(ExprId operand, Type type) {
  if (info_of(operand).is_floating()) return from_float(operand, type);
  if (types()[type].is_floating()) return to_float(operand, type);
  if (info_of(operand).is_wide()) {
    const auto [low, high] = parts_of(operand);
    return types()[type].is_wide() ? finish_pair(type, low, high) : finish(as(type, low));
  }
  const bool is_signed = info_of(operand).is_signed || info_of(operand).is_pointer();
  const ExprId low = saved(as(half, saved(operand)));
  return finish_pair(type, low, is_signed ? with(Op::sar, low, 63) : number(half, 0));
}

ExprId WideIntegers::from_float(ExprId operand, Type type) {
  const ir::Type source = info_of(operand).scalar;
  const bool is_signed = types()[type].is_signed;
  if (const auto* known = tree()[operand].as<expr::Constant>()) {
    return constant(type, truncated(ir::float_value(source, known->bits), is_signed));
  }
  const std::string name = fmt::format("__fix{}{}fti", is_signed ? "" : "uns", mode_letter(source));
  return build().call_routine(name, type, {&operand, 1}, location());
}

ExprId WideIntegers::to_float(ExprId operand, Type type) {
  const ir::Type result = types()[type].scalar;
  const bool is_signed = info_of(operand).is_signed;
  if (const auto bits = build().wide_of(operand)) {
    const bool is_negative = is_signed && *bits >= sign_bit;
    return build().floating(type, is_negative ? -rounded(result, -*bits) : rounded(result, *bits),
                            location());
  }
  const std::string name = fmt::format("__float{}ti{}f", is_signed ? "" : "un", mode_letter(result));
  return build().call_routine(name, type, {&operand, 1}, location());
}

ExprId WideIntegers::unary(Op op, ExprId operand) {
  const Type type = type_of(operand).plain();
  return op == Op::neg ? binary(Op::sub, type, number(type, 0), operand)
                       : binary(Op::bit_xor, type, operand, number(type, -1));
}

ExprId WideIntegers::binary(Op op, Type type, ExprId left, ExprId right) {
  if (op == Op::div || op == Op::udiv || op == Op::rem || op == Op::urem)
    return divide(op, type, left, right);
  const expr::Pair a = parts_of(left);
  const expr::Pair b = parts_of(right);
  if (op == Op::shl || op == Op::shr || op == Op::sar) return shift(op, type, a, b.low);
  if (op == Op::umul_overflows) return finish(product_overflows(a, b));
  if (is_comparison(op)) return finish(compare(op, a, b));

  const ExprId low = saved(apply(op, a.low, b.low));
  if (op == Op::mul)
    return finish_pair(type, low, apply(Op::add, apply(Op::umulh, a.low, b.low), cross_product(a, b)));
  const ExprId high = apply(op, a.high, b.high);
  if (op != Op::add && op != Op::sub) return finish_pair(type, low, high);
  const ExprId carry = apply(Op::ult, op == Op::add ? low : a.low, b.low);
  return finish_pair(type, low, apply(op, high, as(half, carry)));
}

ExprId WideIntegers::divide(Op op, Type type, ExprId left, ExprId right) {
  const bool is_signed = op == Op::div || op == Op::rem;
  const bool is_quotient = op == Op::div || op == Op::udiv;
  const auto a = build().wide_of(left);
  const auto b = build().wide_of(right);
  if (a && b && *b != 0) {
    const auto with_sign_of = [&](WideBits sign, WideBits bits) {
      return is_signed && sign >= sign_bit ? -bits : bits;
    };
    const WideBits dividend = with_sign_of(*a, *a);
    const WideBits divisor = with_sign_of(*b, *b);
    return constant(
        type, is_quotient ? with_sign_of(*a ^ *b, dividend / divisor) : with_sign_of(*a, dividend % divisor));
  }
  const std::string name = fmt::format("__{}{}ti3", is_signed ? "" : "u", is_quotient ? "div" : "mod");
  const std::array arguments{saved(left), right};
  return finish(build().call_routine(name, type, arguments, location()));
}

/// The bits move from one half, `from`, into the other.
ExprId WideIntegers::shift(Op op, Type type, expr::Pair a, ExprId count) {
  const bool is_left = op == Op::shl;
  const ExprId from = is_left ? a.low : a.high;
  const Op backward = is_left ? Op::shr : Op::shl;
  const ExprId distance = saved(with(Op::bit_and, count, 63));
  const ExprId is_far = saved(with(Op::bit_and, count, 64));
  const ExprId moved = saved(apply(op, from, distance));
  // In two steps, since a shift by 64 is undefined.
  const ExprId carried = apply(backward, with(backward, from, 1), with(Op::bit_xor, distance, 63));
  const ExprId kept = is_left ? apply(Op::shl, a.high, distance) : apply(Op::shr, a.low, distance);
  const ExprId filled = choose(is_far, moved, apply(Op::bit_or, kept, carried));
  const ExprId emptied = choose(is_far, op == Op::sar ? with(op, from, 63) : number(half, 0), moved);
  return is_left ? finish_pair(type, emptied, filled) : finish_pair(type, filled, emptied);
}

ExprId WideIntegers::compare(Op op, expr::Pair a, expr::Pair b) {
  return choose(apply(Op::eq, a.high, b.high), apply(without_sign(op), a.low, b.low),
                apply(op, a.high, b.high));
}

ExprId WideIntegers::cross_product(expr::Pair a, expr::Pair b) {
  return apply(Op::add, apply(Op::mul, a.low, b.high), apply(Op::mul, a.high, b.low));
}

ExprId WideIntegers::product_overflows(expr::Pair a, expr::Pair b) {
  const ExprId upper = saved(apply(Op::umulh, a.low, b.low));
  ExprId result = apply(Op::bit_and, with(Op::ne, a.high, 0), with(Op::ne, b.high, 0));
  for (const ExprId cause :
       {apply(Op::umul_overflows, a.low, b.high), apply(Op::umul_overflows, a.high, b.low),
        apply(Op::ult, apply(Op::add, upper, cross_product(a, b)), upper)}) {
    result = apply(Op::bit_or, result, cause);
  }
  return result;
}

}  // namespace tessera::c
