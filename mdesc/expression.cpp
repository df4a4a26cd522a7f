#include "mdesc/expression.hpp"

#include <algorithm>
#include <array>

#include "support/arithmetic.hpp"

namespace tessera::mdesc {
namespace {

#define BINARY(spelling, precedence, function)               \
  Primitive {                                                \
    spelling, 2, precedence, #function, arithmetic::function \
  }
#define UNARY(spelling, function)                                                                   \
  Primitive {                                                                                       \
    spelling, 1, 0, #function, [](std::int64_t a, std::int64_t) { return arithmetic::function(a); } \
  }

// Unlike in C, the bit operators bind tighter than comparisons.
constexpr std::array primitives{
    BINARY("||", 1, either),
    BINARY("&&", 2, both),
    BINARY("==", 3, equal),
    BINARY("!=", 3, unequal),
    BINARY("<", 3, less),
    BINARY("<=", 3, at_most),
    BINARY(">", 3, greater),
    BINARY(">=", 3, at_least),
    BINARY("|", 4, bit_or),
    BINARY("^", 5, bit_xor),
    BINARY("&", 6, bit_and),
    BINARY("<<", 7, shift_left),
    BINARY(">>", 7, shift_right),
    BINARY("+", 8, add),
    BINARY("-", 8, subtract),
    BINARY("*", 9, multiply),
    BINARY("/", 9, divide),
    BINARY("%", 9, remainder),
    UNARY("-", negate),
    UNARY("~", bit_not),
    UNARY("!", is_zero),
    BINARY("fits_signed", 0, fits_signed),
    BINARY("fits_unsigned", 0, fits_unsigned),
    BINARY("low_bits", 0, low_bits),
    UNARY("is_power_of_two", is_power_of_two),
    UNARY("log2", log2),
};

#undef BINARY
#undef UNARY

}  // namespace

const Primitive* find_primitive(std::string_view spelling, unsigned operand_count) {
  const auto* found = std::ranges::find_if(primitives, [&](const Primitive& primitive) {
    return primitive.spelling == spelling && primitive.operand_count == operand_count;
  });
  return found == primitives.end() ? nullptr : found;
}

std::vector<std::string_view> primitive_names() {
  std::vector<std::string_view> names(primitives.size());
  std::ranges::transform(primitives, names.begin(), &Primitive::spelling);
  return names;
}

std::size_t expanded_size(const Expression& expression, std::span<const Function> functions) {
  std::size_t size = 0;
  for_each_part(expression, [&](const Expression& part) {
    size += 1 + (part.kind == Expression::Kind::call ? functions[part.number].expanded_size : 0);
  });
  return size;
}

bool prints_with(std::string_view service, const Expression& expression,
                 std::span<const Function> functions) {
  const auto prints = [&](const Expression& part) { return prints_with(service, part, functions); };
  if (expression.kind == Expression::Kind::instruction) return prints(expression.operands[0]);
  if (expression.kind == Expression::Kind::service && expression.text == service) return true;
  return std::ranges::any_of(expression.operands, prints) ||
         (expression.kind == Expression::Kind::call && prints(functions[expression.number].body));
}

bool is_arithmetic(const Expression& expression, std::span<const Function> functions) {
  bool holds = true;
  for_each_part(expression, [&](const Expression& part) {
    holds = holds && part.type.kind == ValueType::integer && part.kind != Expression::Kind::service &&
            (part.kind != Expression::Kind::call || is_arithmetic(functions[part.number].body, functions));
  });
  return holds;
}

std::int64_t evaluate(const Expression& expression, std::span<const Function> functions,
                      std::span<const std::int64_t> locals) {
  std::vector<std::int64_t> values;
  values.reserve(expression.operands.size());
  for (const Expression& operand : expression.operands)
    values.push_back(evaluate(operand, functions, locals));

  switch (expression.kind) {
    case Expression::Kind::local: return locals[expression.number];
    case Expression::Kind::primitive: return expression.primitive->apply(values.front(), values.back());
    case Expression::Kind::conditional: return values[0] != 0 ? values[1] : values[2];
    case Expression::Kind::call: return evaluate(functions[expression.number].body, functions, values);
    case Expression::Kind::element:
      return static_cast<std::uint64_t>(values[0]) < values.size() - 1 ? values[values[0] + 1] : 0;
    default: return expression.number;
  }
}

}  // namespace tessera::mdesc
