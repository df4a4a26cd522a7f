#include "codegen/lower/substitutes.hpp"

namespace tessera::codegen {
namespace {

using ir::Op;
using ir::Type;
using ir::TypedOperator;

enum class Way { none, negation, other_sign, pointer_width };

/// The same order or extension, for the other reading of the highest bit.
std::optional<Op> with_other_sign(Op op) {
  constexpr auto pairs = std::to_array<std::pair<Op, Op>>(
      {{Op::lt, Op::ult}, {Op::le, Op::ule}, {Op::gt, Op::ugt}, {Op::ge, Op::uge}, {Op::sext, Op::zext}});
  for (const auto& [with_sign, without] : pairs) {
    if (op == with_sign || op == without) return op == without ? with_sign : without;
  }
  return std::nullopt;
}

Way way_for(TypedOperator typed, const Target& target, Coverage& coverage) {
  const auto covers = [&](std::optional<Op> op) {
    return op && coverage.covers({*op, typed.type, typed.source});
  };
  if (covers(negated(typed.op, typed.type))) return Way::negation;
  if (!is_integer(typed.type) || !target.holds(typed.type)) return Way::none;
  const std::optional<Op> other = with_other_sign(typed.op);
  if (other && (covers(other) || covers(negated(*other, typed.type)))) return Way::other_sign;

  const Type pointer = target.info.layout.pointer;
  const auto is_narrow = [&](Type type) { return is_integer(type) && bit_width(type) < bit_width(pointer); };
  if (!is_narrow(typed.type) || !is_narrow(typed.source)) return Way::none;
  const bool extends = coverage.covers({Op::sext, pointer, typed.source}) ||
                       coverage.covers({Op::zext, pointer, typed.source});
  return extends && coverage.covers({Op::trunc, typed.type, pointer}) ? Way::pointer_width : Way::none;
}

}  // namespace

bool has_substitute(TypedOperator op, const Target& target, Coverage& coverage) {
  return way_for(op, target, coverage) != Way::none;
}

Tree substitute(TypedOperator typed, Tree a, Tree b, Forest& forest, Coverage& coverage) {
  const auto with = [&](Op op, Tree value, std::uint64_t number) {
    const Type type = forest.type_of(value);
    return forest.binary(op, value, forest.constant(type, sign_extend(number, bit_width(type))));
  };
  const Way way = way_for(typed, forest.target(), coverage);
  if (way == Way::negation) {
    const Tree opposite = forest.binary(*negated(typed.op, typed.type), a, b);
    return coverage.covers({Op::eq, forest.pointer_type(), Type::none}) ? with(Op::eq, opposite, 0)
                                                                        : with(Op::ne, opposite, 1);
  }
  if (way == Way::pointer_width)
    return forest.resize(typed.type, forest.resize(forest.pointer_type(), a, typed.op == Op::sext));

  const Op other = *with_other_sign(typed.op);
  const std::uint64_t sign = std::uint64_t{1} << (bit_width(forest.type_of(a)) - 1);
  if (is_comparison(other)) {
    const Tree flipped = with(Op::bit_xor, a, sign);
    return forest.binary(other, flipped, with(Op::bit_xor, b, sign));
  }
  const Tree extended = forest.operation(other, typed.type, a);
  if (typed.op == Op::zext) return with(Op::bit_and, extended, 2 * sign - 1);
  return with(Op::add, with(Op::bit_xor, extended, sign), -sign);
}

}  // namespace tessera::codegen
