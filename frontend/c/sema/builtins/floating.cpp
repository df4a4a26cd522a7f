// The built-in functions that <math.h> and <complex.h> use.
#include <cstdlib>
#include <limits>

#include "frontend/c/sema/builtins/expansion.hpp"

namespace tessera::c {
namespace {

using ir::Op;

constexpr double infinite = std::numeric_limits<double>::infinity();

/// The position of the lowest bit of the exponent.
unsigned exponent_position(ir::Type type) {
  switch (type) {
    case ir::Type::f32: return 23;
    case ir::Type::f64: return 52;
    case ir::Type::f80: return 64;
    default: return 112;
  }
}

ir::Bits with_bit_flipped(ir::Bits bits, unsigned position) {
  (position < 64 ? bits.low : bits.high) ^= std::uint64_t{1} << position % 64;
  return bits;
}

/// The position of the highest bit of the fraction. `f80` stores the leading 1 above it.
unsigned quiet_position(ir::Type type) {
  return exponent_position(type) - (type == ir::Type::f80 ? 2 : 1);
}

ExprId constant(Expansion& use, Type type, ir::Bits bits) {
  return use.build().add(type.plain(), use.location(), expr::Constant{bits});
}

ExprId infinity_like(Expansion& use, ExprId value) {
  return use.build().floating(use.type_of(value).plain(), infinite, use.location());
}

ExprId least_normal_like(Expansion& use, ExprId value) {
  const ir::Type type = use.info_of(value).scalar;
  ir::Bits bits = with_bit_flipped({}, exponent_position(type));
  if (type == ir::Type::f80) bits = with_bit_flipped(bits, exponent_position(type) - 1);
  return constant(use, use.type_of(value), bits);
}

/// The argument of a function that takes every floating type.
ExprId generic_operand(Expansion& use, std::size_t position) {
  const ExprId value = use.value(position);
  if (value == ExprId::invalid || use.info_of(value).is_floating()) return value;
  return use.refuse("needs a floating argument");
}

ExprId magnitude(Expansion& use, std::size_t position) {
  return use.apply(Op::abs, generic_operand(use, position));
}

ExprId infinity(Expansion& use) {
  return use.build().floating(use.type(), infinite, use.location());
}

template <bool is_quiet>
ExprId not_a_number(Expansion& use) {
  const Global* text = use.build().string_of(use.unconverted(0));
  if (!text) return use.refuse("is supported only with a string literal");
  const ir::Type type = use.types()[use.type()].scalar;
  const unsigned quiet = quiet_position(type);
  const std::uint64_t payload =
      zero_extend(std::strtoull(text->image.bytes().c_str(), nullptr, 0), std::min(quiet, 64U));
  ir::Bits bits = ir::float_bits(type, infinite);
  bits.low |= payload;
  if (is_quiet || payload == 0) bits = with_bit_flipped(bits, is_quiet ? quiet : quiet - 1);
  return constant(use, use.type(), bits);
}

ExprId absolute(Expansion& use) {
  return use.apply(Op::abs, use.converted(0, use.type()));
}

/// The byte that holds the sign of a float too wide for any integer type.
ExprId sign_byte(Expansion& use, ExprId value) {
  TreeBuilder& build = use.build();
  const unsigned offset = use.types().layout().big_endian ? 0 : byte_width(use.info_of(value).scalar) - 1;
  const ExprId start =
      build.address_of(use.saved(value), use.types().pointer_to(signed_char_type), use.location());
  return build.dereference(use.apply(Op::add, start, use.number(use.types().size_type(), offset)),
                           use.location());
}

ExprId is_negative(Expansion& use, ExprId value) {
  if (use.type_of(value).is_error()) return ExprId::invalid;
  const ir::Type type = use.info_of(value).scalar;
  if (const auto* known = use.shared().program.tree[value].as<expr::Constant>()) {
    return use.number(int_type, ir::evaluate(Op::abs, type, type, known->bits) != known->bits ? 1 : 0);
  }
  const Type integer = use.types().integer_of_size(byte_width(type), true);
  const ExprId bits = !use.types()[integer].is_scalar()
                          ? sign_byte(use, value)
                          : use.build().unary(Op::bitcast, integer, value, use.location());
  return use.build().compare_with_zero(Op::lt, bits);
}

ExprId sign_bit(Expansion& use) {
  return is_negative(use, use.type().is_error() ? generic_operand(use, 0) : use.converted(0, use.type()));
}

ExprId copy_sign(Expansion& use) {
  const ExprId size = use.saved(absolute(use));
  const ExprId condition = is_negative(use, use.converted(1, use.type()));
  return use.choose(condition, use.apply(Op::neg, size), size);
}

std::pair<ExprId, ExprId> compared_operands(Expansion& use) {
  const ExprId a = use.value(0);
  const ExprId b = use.value(1);
  const TypeInfo& left = use.info_of(a);
  const TypeInfo& right = use.info_of(b);
  if (a == ExprId::invalid || b == ExprId::invalid) return {a, b};
  if (!(left.is_floating() && (right.is_floating() || right.is_integer())) &&
      !(left.is_integer() && right.is_floating())) {
    return {use.refuse("needs floating arguments"), b};
  }
  const Type type = use.types().common(use.type_of(a).plain(), use.type_of(b).plain());
  return {use.build().convert(a, type), use.build().convert(b, type)};
}

template <Op op>
ExprId compare(Expansion& use) {
  const auto [a, b] = compared_operands(use);
  return use.apply(op, a, b);
}

ExprId is_less_or_greater(Expansion& use) {
  const auto [first, second] = compared_operands(use);
  const ExprId a = use.saved(first);
  const ExprId b = use.saved(second);
  const ExprId is_less = use.apply(Op::lt, a, b);
  return use.apply(Op::bit_or, is_less, use.apply(Op::gt, a, b));
}

ExprId is_nan(Expansion& use) {
  const ExprId value = use.saved(generic_operand(use, 0));
  return use.apply(Op::unordered, value, value);
}

template <Op op>
ExprId compare_with_infinity(Expansion& use) {
  const ExprId size = magnitude(use, 0);
  return use.apply(op, size, infinity_like(use, size));
}

ExprId is_normal(Expansion& use) {
  const ExprId size = use.saved(magnitude(use, 0));
  const ExprId is_finite = use.apply(Op::lt, size, infinity_like(use, size));
  return use.apply(Op::bit_and, is_finite, use.apply(Op::ge, size, least_normal_like(use, size)));
}

ExprId infinity_sign(Expansion& use) {
  const ExprId value = use.saved(generic_operand(use, 0));
  const ExprId limit = infinity_like(use, value);
  const ExprId is_greatest = use.apply(Op::eq, value, limit);
  return use.apply(Op::sub, is_greatest, use.apply(Op::eq, value, use.apply(Op::neg, limit)));
}

/// The arguments are the results for NaN, infinite, normal, subnormal and zero, and then the value.
ExprId classify(Expansion& use) {
  const ExprId size = use.saved(magnitude(use, 5));
  const std::array tests{use.apply(Op::unordered, size, size),
                         use.apply(Op::eq, size, infinity_like(use, size)),
                         use.apply(Op::ge, size, least_normal_like(use, size)), size};
  ExprId result = use.converted(tests.size(), int_type);
  for (std::size_t position = tests.size(); position-- > 0;) {
    result = use.choose(tests[position], use.converted(position, int_type), result);
  }
  return result;
}

ExprId make_complex(Expansion& use) {
  const ExprId real = generic_operand(use, 0);
  const ExprId imaginary = generic_operand(use, 1);
  if (real == ExprId::invalid || imaginary == ExprId::invalid) return ExprId::invalid;
  const Type part = use.type_of(real).plain();
  if (!use.type_of(imaginary).is(part)) return use.refuse("needs two arguments of one type");
  return Steps(use.build(), use.location()).finish_pair(use.types().complex_of(part), real, imaginary);
}

ExprId conjugate(Expansion& use) {
  return use.apply(Op::bit_not, use.converted(0, use.types().complex_of(use.type())));
}

template <unsigned position>
ExprId part(Expansion& use) {
  const ExprId whole = use.converted(0, use.types().complex_of(use.type()));
  return whole == ExprId::invalid ? whole
                                  : use.build().detach(use.build().part(whole, position, use.location()));
}

constexpr auto table = std::to_array<BuiltinFunction>({
    {"huge_val", 0, infinity, double_type},
    {"huge_valf", 0, infinity, float_type},
    {"huge_vall", 0, infinity, long_double_type},
    {"inf", 0, infinity, double_type},
    {"inff", 0, infinity, float_type},
    {"infl", 0, infinity, long_double_type},
    {"nan", 1, not_a_number<true>, double_type},
    {"nanf", 1, not_a_number<true>, float_type},
    {"nanl", 1, not_a_number<true>, long_double_type},
    {"nans", 1, not_a_number<false>, double_type},
    {"nansf", 1, not_a_number<false>, float_type},
    {"nansl", 1, not_a_number<false>, long_double_type},
    {"fabs", 1, absolute, double_type},
    {"fabsf", 1, absolute, float_type},
    {"fabsl", 1, absolute, long_double_type},
    {"copysign", 2, copy_sign, double_type},
    {"copysignf", 2, copy_sign, float_type},
    {"copysignl", 2, copy_sign, long_double_type},
    {"signbit", 1, sign_bit},
    {"signbitf", 1, sign_bit, float_type},
    {"signbitl", 1, sign_bit, long_double_type},
    {"isgreater", 2, compare<Op::gt>},
    {"isgreaterequal", 2, compare<Op::ge>},
    {"isless", 2, compare<Op::lt>},
    {"islessequal", 2, compare<Op::le>},
    {"islessgreater", 2, is_less_or_greater},
    {"isunordered", 2, compare<Op::unordered>},
    {"isnan", 1, is_nan},
    {"isinf", 1, compare_with_infinity<Op::eq>},
    {"isfinite", 1, compare_with_infinity<Op::lt>},
    {"isnormal", 1, is_normal},
    {"isinf_sign", 1, infinity_sign},
    {"fpclassify", 6, classify},
    {"complex", 2, make_complex},
    {"conj", 1, conjugate, double_type},
    {"conjf", 1, conjugate, float_type},
    {"conjl", 1, conjugate, long_double_type},
    {"creal", 1, part<0>, double_type},
    {"crealf", 1, part<0>, float_type},
    {"creall", 1, part<0>, long_double_type},
    {"cimag", 1, part<1>, double_type},
    {"cimagf", 1, part<1>, float_type},
    {"cimagl", 1, part<1>, long_double_type},
});

}  // namespace

std::span<const BuiltinFunction> floating_builtins() {
  return table;
}

}  // namespace tessera::c
