// The built-in functions that count and swap bits, and that tell of overflow.
#include <algorithm>

#include "frontend/c/sema/builtins/expansion.hpp"

namespace tessera::c {
namespace {

using ir::Op;

template <Op op>
ExprId count(Expansion& use) {
  return use.build().convert(use.apply(op, use.converted(0, use.type())), int_type);
}

ExprId parity(Expansion& use) {
  const ExprId ones = count<Op::popcount>(use);
  return use.apply(Op::bit_and, ones, use.number(int_type, 1));
}

ExprId first_set_bit(Expansion& use) {
  const ExprId value = use.saved(use.converted(0, use.type()));
  const ExprId zeros = use.build().convert(use.apply(Op::ctz, value), int_type);
  const ExprId position = use.apply(Op::add, zeros, use.number(int_type, 1));
  return use.choose(value, position, use.number(int_type, 0));
}

ExprId redundant_sign_bits(Expansion& use) {
  const ExprId value = use.saved(use.converted(0, use.type()));
  const ExprId one = use.number(use.type(), 1);
  const ExprId changes = use.apply(Op::bit_xor, value, use.apply(Op::shl, value, one));
  return use.build().convert(use.apply(Op::clz, use.apply(Op::bit_or, changes, one)), int_type);
}

template <unsigned size>
ExprId swap_bytes(Expansion& use) {
  return use.apply(Op::bswap, use.converted(0, use.types().integer_of_size(size, false)));
}

/// An exact result cut to a type, and whether that lost something.
struct Checked {
  ExprId value = ExprId::invalid;
  ExprId overflows = ExprId::invalid;
};

ExprId is_negative(Expansion& use, ExprId value) {
  return use.info_of(value).is_signed ? use.with(Op::lt, value, 0) : use.number(int_type, 0);
}

bool always_fits(Expansion& use, ExprId value, Type type) {
  const TypeInfo& from = use.info_of(value);
  const TypeInfo& to = use.types()[type];
  if (from.is_signed && !to.is_signed) return from.size <= to.size && use.build().integer_of(value) >= 0;
  return from.is_signed == to.is_signed ? from.size <= to.size : from.size < to.size;
}

/// With the IR's own tests, on operands of the result's type.
Checked check_in_place(Expansion& use, Op op, ExprId a, ExprId b) {
  const ExprId value = use.saved(use.apply(op, a, b));
  if (use.info_of(a).is_signed) {
    return {value, use.apply(op == Op::add   ? Op::add_overflows
                             : op == Op::sub ? Op::sub_overflows
                                             : Op::mul_overflows,
                             a, b)};
  }
  return {value, use.apply(op == Op::mul ? Op::umul_overflows : Op::ult, op == Op::add ? value : a, b)};
}

/// Computes in an unsigned type that is as wide as all three, and keeps track of the signs beside that.
Checked check_with_signs(Expansion& use, Op op, ExprId a, ExprId b, Type type, unsigned width) {
  const std::uint64_t size = std::max({use.info_of(a).size, use.info_of(b).size, use.types()[type].size});
  const Type working = use.types().integer_of_size(size, false);
  const ExprId x = use.saved(use.as(working, a));
  const ExprId y = use.saved(use.as(working, b));
  const ExprId low = use.saved(use.apply(op, x, y));
  ExprId value = use.as(type, low);
  if (const unsigned spare = use.types()[type].bit_width() - width; spare != 0) {
    value = use.with(use.types()[type].is_signed ? Op::sar : Op::shr, use.with(Op::shl, value, spare), spare);
  }
  value = use.saved(value);
  const ExprId is_cut = use.apply(Op::ne, use.as(working, value), low);
  const ExprId signs = use.apply(op == Op::mul ? Op::bit_xor : op, is_negative(use, a), is_negative(use, b));

  if (op != Op::mul) {
    // The exact result is `low`, less this many times the range of the working type.
    const ExprId carry = use.apply(Op::ult, op == Op::add ? low : x, y);
    const ExprId wraps = use.apply(op == Op::add ? Op::sub : Op::add, signs, carry);
    return {value, use.apply(Op::bit_or, is_cut, use.apply(Op::ne, wraps, is_negative(use, value)))};
  }
  const auto magnitude = [&](ExprId given, ExprId bits) {
    return use.choose(is_negative(use, given), use.apply(Op::neg, bits), bits);
  };
  const ExprId is_huge = use.apply(Op::umul_overflows, magnitude(a, x), magnitude(b, y));
  const ExprId should_be_negative = use.apply(Op::bit_and, signs, use.with(Op::ne, low, 0));
  const ExprId has_wrong_sign = use.apply(Op::ne, should_be_negative, is_negative(use, value));
  return {value, use.apply(Op::bit_or, use.apply(Op::bit_or, is_cut, is_huge), has_wrong_sign)};
}

/// Applies `op` to the first two arguments, for a result of `width` bits in `type`.
Checked check(Expansion& use, Op op, Type type, unsigned width) {
  const auto operand = [&](std::size_t position) {
    return use.type().is_error() ? use.conversions().promote(use.unconverted(position))
                                 : use.converted(position, use.type());
  };
  ExprId a = operand(0);
  ExprId b = operand(1);
  if (a == ExprId::invalid || b == ExprId::invalid) return {};
  const TypeInfo result = use.types()[type];
  if (!use.info_of(a).is_integer() || !use.info_of(b).is_integer() || !result.is_integer() ||
      result.is_enum || type.is(bool_type)) {
    return {.overflows = use.refuse("needs integers, and a result that is no '_Bool' or enumeration")};
  }
  a = use.saved(a);
  b = use.saved(b);
  const bool is_plain =
      !result.is_wide() && width == result.bit_width() && result.size >= use.types()[int_type].size;
  Checked checked = is_plain && always_fits(use, a, type) && always_fits(use, b, type)
                        ? check_in_place(use, op, use.as(type, a), use.as(type, b))
                        : check_with_signs(use, op, a, b, type, width);
  checked.overflows = use.as(bool_type, checked.overflows);
  return checked;
}

template <Op op>
ExprId store_checked(Expansion& use) {
  const ExprId address =
      use.type().is_error() ? use.value(2) : use.converted(2, use.types().pointer_to(use.type()));
  if (address == ExprId::invalid) return address;
  const Type type = use.info_of(address).base;
  if (!use.info_of(address).is_pointer() || type.is_const() || type.is_atomic())
    return use.refuse("needs a pointer to a modifiable integer");
  const Checked checked = check(use, op, type.plain(), use.types()[type].bit_width());
  if (checked.overflows == ExprId::invalid) return ExprId::invalid;
  use.evaluate(use.assign(use.object_at(type, address), checked.value));
  return checked.overflows;
}

/// The third argument gives only the type, and its side effects.
template <Op op>
ExprId would_overflow(Expansion& use) {
  const ExprId sample = use.value(2);
  if (sample == ExprId::invalid) return sample;
  const Member* field = use.conversions().bit_field_of(sample);
  const Checked checked =
      check(use, op, use.type_of(sample).plain(), field ? field->bit_width : use.info_of(sample).bit_width());
  use.evaluate(sample);
  return checked.overflows;
}

constexpr auto table = std::to_array<BuiltinFunction>({
    {"bswap16", 1, swap_bytes<2>},
    {"bswap32", 1, swap_bytes<4>},
    {"bswap64", 1, swap_bytes<8>},
    {"clz", 1, count<Op::clz>, unsigned_type},
    {"clzl", 1, count<Op::clz>, unsigned_long_type},
    {"clzll", 1, count<Op::clz>, unsigned_long_long_type},
    {"ctz", 1, count<Op::ctz>, unsigned_type},
    {"ctzl", 1, count<Op::ctz>, unsigned_long_type},
    {"ctzll", 1, count<Op::ctz>, unsigned_long_long_type},
    {"popcount", 1, count<Op::popcount>, unsigned_type},
    {"popcountl", 1, count<Op::popcount>, unsigned_long_type},
    {"popcountll", 1, count<Op::popcount>, unsigned_long_long_type},
    {"parity", 1, parity, unsigned_type},
    {"parityl", 1, parity, unsigned_long_type},
    {"parityll", 1, parity, unsigned_long_long_type},
    {"ffs", 1, first_set_bit, int_type},
    {"ffsl", 1, first_set_bit, long_type},
    {"ffsll", 1, first_set_bit, long_long_type},
    {"clrsb", 1, redundant_sign_bits, int_type},
    {"clrsbl", 1, redundant_sign_bits, long_type},
    {"clrsbll", 1, redundant_sign_bits, long_long_type},
    {"add_overflow", 3, store_checked<Op::add>},
    {"add_overflow_p", 3, would_overflow<Op::add>},
    {"sadd_overflow", 3, store_checked<Op::add>, int_type},
    {"saddl_overflow", 3, store_checked<Op::add>, long_type},
    {"saddll_overflow", 3, store_checked<Op::add>, long_long_type},
    {"uadd_overflow", 3, store_checked<Op::add>, unsigned_type},
    {"uaddl_overflow", 3, store_checked<Op::add>, unsigned_long_type},
    {"uaddll_overflow", 3, store_checked<Op::add>, unsigned_long_long_type},
    {"sub_overflow", 3, store_checked<Op::sub>},
    {"sub_overflow_p", 3, would_overflow<Op::sub>},
    {"ssub_overflow", 3, store_checked<Op::sub>, int_type},
    {"ssubl_overflow", 3, store_checked<Op::sub>, long_type},
    {"ssubll_overflow", 3, store_checked<Op::sub>, long_long_type},
    {"usub_overflow", 3, store_checked<Op::sub>, unsigned_type},
    {"usubl_overflow", 3, store_checked<Op::sub>, unsigned_long_type},
    {"usubll_overflow", 3, store_checked<Op::sub>, unsigned_long_long_type},
    {"mul_overflow", 3, store_checked<Op::mul>},
    {"mul_overflow_p", 3, would_overflow<Op::mul>},
    {"smul_overflow", 3, store_checked<Op::mul>, int_type},
    {"smull_overflow", 3, store_checked<Op::mul>, long_type},
    {"smulll_overflow", 3, store_checked<Op::mul>, long_long_type},
    {"umul_overflow", 3, store_checked<Op::mul>, unsigned_type},
    {"umull_overflow", 3, store_checked<Op::mul>, unsigned_long_type},
    {"umulll_overflow", 3, store_checked<Op::mul>, unsigned_long_long_type},
});

}  // namespace

std::span<const BuiltinFunction> integer_builtins() {
  return table;
}

}  // namespace tessera::c
