#include <algorithm>

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

constexpr std::string_view overflow = "the integer overflows";
constexpr std::string_view zero_divisor = "division by zero";

Range exact_range(Op op, const Range& a, const Range& b) {
  if (op == Op::add) return {a.low + b.low, a.high + b.high};
  if (op == Op::sub) return {a.low - b.high, a.high - b.low};
  const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high};
}

Operand quotient(Translation& t, const Operand& a, const Operand& b) {
  Emitter& out = t.out;
  if (b.range.contains(0)) out.fail_if(out.with(Op::eq, b.value, 0), zero_divisor);
  if (out.checks() && b.range.contains(-1) && a.range.contains(integer_range.low))
    out.if_then(out.with(Op::eq, b.value, -1),
                [&] { out.fail_if(out.with(Op::eq, a.value, integer_range.low), overflow); });
  const Range toward_zero{std::min<std::int64_t>(a.range.low, 0), std::max<std::int64_t>(a.range.high, 0)};
  return {t.types.integer, out.binary(Op::div, a.value, b.value),
          b.range.low >= 0 ? toward_zero : integer_range};
}

/// It is never negative.
Operand modulus(Translation& t, const Operand& a, const Operand& b) {
  Emitter& out = t.out;
  if (b.range.low <= 0)
    out.fail_if(out.with(Op::le, b.value, 0), "division by zero or a negative number in 'mod'");
  const Range range{0, std::max<std::int64_t>(b.range.high - 1, 0)};
  if (b.range.count() == 1 && b.range.low > 0 && std::has_single_bit<std::uint64_t>(b.range.low))
    return {t.types.integer, out.with(Op::bit_and, a.value, b.range.low - 1), range};
  const Value rest = out.binary(Op::rem, a.value, b.value);
  if (a.range.low >= 0) return {t.types.integer, rest, range};

  // A branch keeps the correction off the critical path.
  const ir::VariableId result = out.new_variable(ir::Type::i32);
  out.set(result, rest);
  out.if_then(out.with(Op::lt, rest, 0), [&] {
    out.mark_cold();
    out.set(result, out.binary(Op::add, rest, b.value));
  });
  return {t.types.integer, out.get(result), range};
}

std::optional<Operand> apply_to_numbers(Translation& t, TokenKind op, const Operand& a, const Operand& b) {
  const bool are_integers = a.type != t.types.real && b.type != t.types.real;
  switch (op) {
    case TokenKind::plus: return arithmetic(t, Op::add, a, b);
    case TokenKind::minus: return arithmetic(t, Op::sub, a, b);
    case TokenKind::star: return arithmetic(t, Op::mul, a, b);
    case TokenKind::slash: {
      const Value divisor = as_real(t, b);
      t.out.fail_if(t.out.binary(Op::eq, b.value, t.out.constant(t.out.type_of(b.value), {})), zero_divisor);
      return Operand{t.types.real, t.out.binary(Op::div, as_real(t, a), divisor)};
    }
    case TokenKind::kw_div: return are_integers ? std::optional(quotient(t, a, b)) : std::nullopt;
    case TokenKind::kw_mod: return are_integers ? std::optional(modulus(t, a, b)) : std::nullopt;
    default: return std::nullopt;
  }
}

std::optional<Op> relation_of(TokenKind op) {
  switch (op) {
    case TokenKind::equal: return Op::eq;
    case TokenKind::unequal: return Op::ne;
    case TokenKind::less: return Op::lt;
    case TokenKind::less_or_equal: return Op::le;
    case TokenKind::greater: return Op::gt;
    case TokenKind::greater_or_equal: return Op::ge;
    default: return std::nullopt;
  }
}

std::optional<Operand> compare(Translation& t, Op op, const Operand& a, const Operand& b) {
  const bool are_compatible = t.types.are_compatible(a.type, b.type);
  const bool needs_order = op != Op::eq && op != Op::ne;
  if (are_compatible && a.type->is_scalar() && !(a.type->is(Type::pointer) && needs_order))
    return truth(t, t.out.binary(op, a.value, b.value));
  if (t.types.is_number(a.type) && t.types.is_number(b.type)) {
    const Value left = as_real(t, a);
    return truth(t, t.out.binary(op, left, as_real(t, b)));
  }
  if (t.types.is_text(a.type) && t.types.is_text(b.type) && (are_compatible || !t.is_strict))
    return truth(t, t.out.with(op, compare_texts(t, a, b, needs_order), 0));
  return std::nullopt;
}

}  // namespace

Operand apply(Translation& t, const Node& operation, const Operand& a, const Operand& b) {
  const TokenKind op = operation.token->kind;
  std::optional<Operand> result;
  if (a.type->is(Type::set) && t.types.are_compatible(a.type, b.type)) {
    result = apply_to_sets(t, op, a, b);
  } else if (const std::optional<Op> relation = relation_of(op)) {
    result = compare(t, *relation, a, b);
  } else if (t.types.is_number(a.type) && t.types.is_number(b.type)) {
    result = apply_to_numbers(t, op, a, b);
  } else if (op == TokenKind::plus && !t.is_strict && t.types.is_text(a.type) && t.types.is_text(b.type)) {
    result = concatenate(t, a, b);
  }
  if (!result)
    fail(operation, "'{}' does not apply to {} and {}", operation.text(), a.type->description(),
         b.type->description());
  return *result;
}

Operand arithmetic(Translation& t, Op op, const Operand& a, const Operand& b) {
  Emitter& out = t.out;
  if (a.type == t.types.real || b.type == t.types.real) {
    const Value left = as_real(t, a);
    return {t.types.real, out.binary(op, left, as_real(t, b))};
  }
  Range range = exact_range(op, a.range, b.range);
  const std::optional<std::int64_t> step = op == Op::mul ? std::nullopt : out.integer_of(b.value);
  const std::int64_t addend = op == Op::sub ? -step.value_or(0) : step.value_or(0);
  const bool may_overflow = !integer_range.contains(range);
  if (may_overflow && step) {
    // One comparison is all that a constant needs, and the optimiser learns from it.
    out.fail_if(addend > 0 ? out.with(Op::gt, a.value, integer_range.high - addend)
                           : out.with(Op::lt, a.value, integer_range.low - addend),
                overflow);
  } else if (may_overflow) {
    const Op test = op == Op::add ? Op::add_overflows : op == Op::sub ? Op::sub_overflows : Op::mul_overflows;
    out.fail_if(out.binary(test, a.value, b.value), overflow);
  }

  const bool may_wrap = may_overflow && !out.checks();
  range = {std::max(range.low, integer_range.low), std::min(range.high, integer_range.high)};
  if (may_wrap || range.count() <= 0) range = integer_range;
  const bool is_exact_step = step && !may_wrap && integer_range.contains(addend);
  return {t.types.integer, is_exact_step ? out.exact_sum(a.value, addend) : out.binary(op, a.value, b.value),
          range};
}

}  // namespace tessera::pascal
