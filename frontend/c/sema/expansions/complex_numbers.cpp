// Complex arithmetic, as Annex G of C11 has it. The first part is the real one.
#include <fmt/core.h>

#include "frontend/c/sema/expansions/pairs.hpp"

namespace tessera::c {
namespace {

using ir::Op;

// NOLINTNEXTLINE(modernize-use-using): gcc takes this attribute only in a typedef.
typedef _Complex float WidestComplex __attribute__((mode(TC)));

}  // namespace

ExprId ComplexNumbers::convert(ExprId operand, Type type) {
  const Type real = types().real_of(type);
  if (!info_of(operand).is_complex()) return finish_pair(type, as(real, operand), number(real, 0));
  const expr::Pair parts = parts_of(operand);
  if (!types()[type].is_complex()) return finish(as(type, parts.low));
  return finish_pair(type, as(real, parts.low), as(real, parts.high));
}

ExprId ComplexNumbers::unary(Op op, ExprId operand) {
  const auto [real, imaginary] = parts_of(operand);
  return finish_pair(type_of(operand), op == Op::neg ? apply(Op::neg, real) : real,
                     apply(Op::neg, imaginary));
}

/// A real operand has no imaginary part, not even 0, which times infinity would be NaN.
expr::Pair ComplexNumbers::operand(ExprId id) {
  return info_of(id).is_complex() ? parts_of(id) : expr::Pair{saved(id), ExprId::none};
}

ExprId ComplexNumbers::quotient(ExprId a, ExprId b) {
  return apply(info_of(a).is_signed ? Op::div : Op::udiv, a, b);
}

ExprId ComplexNumbers::binary(Op op, Type type, ExprId left, ExprId right) {
  const expr::Pair a = operand(op == Op::div ? as(type, left) : left);
  const expr::Pair b = operand(right);
  if (is_comparison(op)) {
    return finish(
        apply(op == Op::eq ? Op::bit_and : Op::bit_or, apply(op, a.low, b.low), apply(op, a.high, b.high)));
  }
  if (b.high == ExprId::none && op == Op::div)
    return finish_pair(type, quotient(a.low, b.low), quotient(a.high, b.low));
  if (b.high == ExprId::none) {
    return finish_pair(type, apply(op, a.low, b.low), op == Op::mul ? apply(op, a.high, b.low) : a.high);
  }
  if (a.high == ExprId::none) {
    const ExprId imaginary = op == Op::mul   ? apply(op, a.low, b.high)
                             : op == Op::sub ? apply(Op::neg, b.high)
                                             : b.high;
    return finish_pair(type, apply(op, a.low, b.low), imaginary);
  }
  if (op == Op::mul || op == Op::div) return multiply_or_divide(op, type, a, b);
  return finish_pair(type, apply(op, a.low, b.low), apply(op, a.high, b.high));
}

expr::Pair ComplexNumbers::product(expr::Pair a, expr::Pair b) {
  return {apply(Op::sub, apply(Op::mul, a.low, b.low), apply(Op::mul, a.high, b.high)),
          apply(Op::add, apply(Op::mul, a.low, b.high), apply(Op::mul, a.high, b.low))};
}

ExprId ComplexNumbers::multiply_or_divide(Op op, Type type, expr::Pair a, expr::Pair b) {
  if (info_of(a.low).is_integer()) {
    const expr::Pair factor{b.low, op == Op::div ? apply(Op::neg, b.high) : b.high};
    const auto [real, imaginary] = product(a, factor);
    if (op == Op::mul) return finish_pair(type, real, imaginary);
    const ExprId norm = saved(product(b, factor).low);
    return finish_pair(type, quotient(real, norm), quotient(imaginary, norm));
  }

  const std::array parts{a.low, a.high, b.low, b.high};
  if (const auto folded = fold(op, type, parts)) return *folded;
  const std::string name = fmt::format("__{}{}c3", info(op).name, mode_letter(info_of(a.low).scalar));
  const ExprId call = build().call_routine(name, type, parts, location());
  if (op == Op::div) return finish(call);

  // The schoolbook's product is right unless it has a NaN, which may stand for an infinity.
  const expr::Pair plain = product(a, b);
  const ExprId real = variable(plain.low);
  const ExprId imaginary = variable(plain.high);
  Steps again(build(), location());
  const expr::Pair careful = again.parts_of(call);
  again.evaluate(assign(real, careful.low));
  again.evaluate(assign(imaginary, careful.high));
  evaluate(choose(apply(Op::unordered, real, imaginary), again.finish(nothing()), nothing()));
  return finish_pair(type, real, imaginary);
}

std::optional<ExprId> ComplexNumbers::fold(Op op, Type type, std::span<const ExprId, 4> parts) {
  const Type real = types().real_of(type);
  std::array<ir::WidestFloat, 4> values{};
  for (std::size_t position = 0; position < parts.size(); ++position) {
    const auto* constant = tree()[parts[position]].as<expr::Constant>();
    if (!constant) return std::nullopt;
    values[position] = ir::float_value(types()[real].scalar, constant->bits);
  }
  const WidestComplex a{values[0], values[1]};
  const WidestComplex b{values[2], values[3]};
  const WidestComplex result = op == Op::mul ? a * b : a / b;
  return finish_pair(type, build().floating(real, __real__ result, location()),
                     build().floating(real, __imag__ result, location()));
}

}  // namespace tessera::c
