// The required functions on numbers and ordinals.
#include <algorithm>

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

constexpr ir::Type f64 = ir::Type::f64;

Value with_real(Emitter& out, Op op, Value a, double b) {
  return out.binary(op, a, out.floating(f64, b));
}

Operand abs(Translation& t, const Call& call) {
  const Operand x = evaluate_number(t, call.arguments[0]);
  if (x.type == t.types.real) return {x.type, t.out.unary(Op::abs, x.value)};
  const Operand negated = arithmetic(t, Op::sub, whole_number(t, 0), x);
  return {t.types.integer,
          t.out.select(t.out.with(Op::lt, x.value, 0), negated.value, x.value),
          {0, std::max(x.range.high, negated.range.high)}};
}

Operand sqr(Translation& t, const Call& call) {
  const Operand x = evaluate_number(t, call.arguments[0]);
  return arithmetic(t, Op::mul, x, x);
}

Operand from_library(Translation& t, const Call& call) {
  const std::string name(t.names.text(call.name.token->name));
  const Value x = as_real(t, evaluate_number(t, call.arguments[0]));
  if (name == "ln") t.out.fail_if(with_real(t.out, Op::le, x, 0), "'ln' of a number that is not positive");
  if (name == "sqrt") t.out.fail_if(with_real(t.out, Op::lt, x, 0), "'sqrt' of a negative number");
  return {t.types.real, t.out.call_c(name == "ln" ? "log" : name == "arctan" ? "atan" : name, {x}, f64)};
}

template <bool rounds>
Operand to_integer(Translation& t, const Call& call) {
  Emitter& out = t.out;
  const Operand operand = evaluate_number(t, call.arguments[0]);
  if (operand.type != t.types.real)
    t.require_extensions(call.arguments[0], "'trunc' or 'round' of an integer");
  const Value x = as_real(t, operand);
  const double limit = integer_range.high + (rounds ? 0.5 : 1);
  out.fail_if(out.with(Op::eq, with_real(out, Op::lt, out.unary(Op::abs, x), limit), 0),
              "the real is too large for an integer");
  Value whole = out.convert(Op::ftoi, ir::Type::i32, x);
  if (rounds) {
    // Adding a half first would itself round.
    const Value rest = out.binary(Op::sub, x, out.convert(Op::itof, f64, whole));
    whole = out.binary(Op::add, whole, with_real(out, Op::ge, rest, 0.5));
    whole = out.binary(Op::sub, whole, with_real(out, Op::le, rest, -0.5));
  }
  return {t.types.integer, whole, integer_range};
}

Operand ord(Translation& t, const Call& call) {
  const Operand x = evaluate_ordinal(t, call.arguments[0]);
  return {t.types.integer, x.value, x.range};
}

Operand chr(Translation& t, const Call& call) {
  const Operand x = evaluate_as(t, t.types.integer, call.arguments[0]);
  if (byte_range.contains(x.range)) return {t.types.character, x.value, x.range};
  t.out.check_range(x.value, byte_range, "no character has this number");
  return {t.types.character, x.value, byte_range};
}

template <int step>
Operand neighbour(Translation& t, const Call& call) {
  const Operand x = evaluate_ordinal(t, call.arguments[0]);
  const Range all = x.type->host->range;
  const std::int64_t end = step > 0 ? all.high : all.low;
  if (x.range.contains(end))
    t.out.fail_if(t.out.with(Op::eq, x.value, end),
                  step > 0 ? "the value has no successor" : "the value has no predecessor");
  const auto moved = [&](std::int64_t bound) { return std::clamp(bound + step, all.low, all.high); };
  return {x.type->host, t.out.with(Op::add, x.value, step),
          t.out.checks() ? Range{moved(x.range.low), moved(x.range.high)} : all};
}

Operand odd(Translation& t, const Call& call) {
  return truth(t, t.out.with(Op::bit_and, evaluate_as(t, t.types.integer, call.arguments[0]).value, 1));
}

constexpr Range one{1, 1};
constexpr auto functions = std::to_array<StandardRoutine>({
    {"abs", abs, one},
    {"sqr", sqr, one},
    {"sin", from_library, one},
    {"cos", from_library, one},
    {"exp", from_library, one},
    {"ln", from_library, one},
    {"sqrt", from_library, one},
    {"arctan", from_library, one},
    {"trunc", to_integer<false>, one},
    {"round", to_integer<true>, one},
    {"ord", ord, one},
    {"chr", chr, one},
    {"succ", neighbour<1>, one},
    {"pred", neighbour<-1>, one},
    {"odd", odd, one},
});

}  // namespace

std::span<const StandardRoutine> standard_functions() {
  return functions;
}

}  // namespace tessera::pascal
