// The grammar and the arithmetic of `#if`.
#include "frontend/c/preprocess/condition.hpp"

#include <fmt/core.h>

#include <tuple>

#include "frontend/c/preprocess/operators.hpp"
#include "support/nesting.hpp"
#include "support/token_parser.hpp"

namespace tessera::c {
namespace {

using enum TokenKind;

/// An `intmax_t` or a `uintmax_t`.
struct Number {
  std::uint64_t bits = 0;
  bool is_unsigned = false;
  /// A division by zero that went into it. That is an error only if it reaches the final value.
  Location fault = Location::none;

  bool is_negative() const { return !is_unsigned && static_cast<std::int64_t>(bits) < 0; }
};

/// A shift by a negative count goes the other way, as in gcc.
std::uint64_t shift(const Number& value, const Number& count, bool is_left) {
  const std::uint64_t distance = count.is_negative() ? -count.bits : count.bits;
  if (is_left != count.is_negative()) return distance < 64 ? value.bits << distance : 0;
  const std::uint64_t sign = value.is_negative() ? UINT64_MAX : 0;
  return distance < 64 ? ((value.bits ^ sign) >> distance) ^ sign : sign;
}

/// The operands are wide enough to hold both kinds of numbers, so nothing overflows.
std::uint64_t compute(TokenKind op, __int128 a, __int128 b) {
  switch (op) {
    case star: return static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b);
    case slash: return a / b;
    case percent: return a % b;
    case plus: return a + b;
    case minus: return a - b;
    case less: return a < b;
    case greater: return a > b;
    case less_equal: return a <= b;
    case greater_equal: return a >= b;
    case equal_equal: return a == b;
    case exclaim_equal: return a != b;
    case amp: return a & b;
    case caret: return a ^ b;
    default: return a | b;
  }
}

class Evaluator {
 public:
  Evaluator(const Scanner& scanner, const LiteralReader& literals, Diagnostics& diagnostics)
      : scanner_(scanner), literals_(literals), diagnostics_(diagnostics) {}

  template <class Class>
  Class& get() {
    return std::get<Class&>(std::tie(*this, nesting_));
  }

  Number operand(const Token& token) {
    const std::string_view text = scanner_.text(token);
    if (is_word(token.kind)) return {};
    if (token.kind == character) {
      const bool is_unsigned = text.front() == 'u' || text.front() == 'U';
      return {static_cast<std::uint64_t>(literals_.character(text, token.location)), is_unsigned};
    }
    if (is_floating_literal(text)) {
      diagnostics_.error(token.location, "a floating constant cannot stand in #if");
      return {};
    }
    const IntegerLiteral literal = literals_.integer(text, token.location);
    return {literal.value, literal.is_unsigned || literal.value > INT64_MAX};
  }

  Number unary(const Token& op, Number a) {
    if (op.kind == exclaim) return {a.bits == 0, false, a.fault};
    if (op.kind != plus) a.bits = op.kind == minus ? -a.bits : ~a.bits;
    return a;
  }

  Number binary(const Number& a, const Token& op, const Number& b) {
    const Location fault = a.fault != Location::none ? a.fault : b.fault;
    if (op.kind == comma) return {b.bits, b.is_unsigned, fault};
    if (op.kind == amp_amp || op.kind == pipe_pipe) {
      const bool is_decided = (a.bits != 0) == (op.kind == pipe_pipe);
      return is_decided ? Number{a.bits != 0, false, a.fault} : Number{b.bits != 0, false, fault};
    }
    if (op.kind == less_less || op.kind == greater_greater) {
      return {shift(a, b, op.kind == less_less), a.is_unsigned, fault};
    }

    const bool is_unsigned = a.is_unsigned || b.is_unsigned;
    if ((op.kind == slash || op.kind == percent) && b.bits == 0) return {0, is_unsigned, op.location};
    const auto widen = [&](std::uint64_t bits) {
      return is_unsigned ? __int128{bits} : __int128{static_cast<std::int64_t>(bits)};
    };
    return {compute(op.kind, widen(a.bits), widen(b.bits)), is_unsigned && !is_comparison(op.kind), fault};
  }

  Number choose(const Number& condition, const Number& if_true, const Number& if_false) {
    const Number& chosen = condition.bits != 0 ? if_true : if_false;
    const Location fault = condition.fault != Location::none ? condition.fault : chosen.fault;
    return {chosen.bits, if_true.is_unsigned || if_false.is_unsigned, fault};
  }

 private:
  const Scanner& scanner_;
  const LiteralReader& literals_;
  Diagnostics& diagnostics_;
  Nesting nesting_{diagnostics_};
};

constexpr bool is_operand(TokenKind kind) {
  return kind == number || kind == character || is_word(kind);
}

constexpr bool is_unary_operator(TokenKind kind) {
  return kind == plus || kind == minus || kind == tilde || kind == exclaim;
}

namespace grammar {

using namespace parsing;
using Is = OfKind<Token>;

constexpr x3::rule<struct Expression, Number> expression = "an expression";
constexpr x3::rule<struct Conditional, Number> conditional = "an expression";
constexpr x3::rule<struct Unary, Number> unary = "an expression";

constexpr auto deeper = within<Nesting::Level>;

const auto expression_def = conditional[keep] >>
                            *(Is(comma).kept() > conditional)[extend<&Evaluator::binary>];

const auto conditional_def =
    operator_chain<binary_precedence, &Evaluator::binary>(unary)[keep] >>
    -deeper[(Is(question) > expression > Is(colon) > conditional)[extend<&Evaluator::choose>]];

const auto unary_def =
    OfClass<Token, is_operand>("an operand")[make<&Evaluator::operand>] |
    deeper[(OfClass<Token, is_unary_operator>("an operator") > unary)[make<&Evaluator::unary>] |
           (Is(l_paren) > expression[keep] > Is(r_paren))];

BOOST_SPIRIT_DEFINE(expression, conditional, unary)

}  // namespace grammar
}  // namespace

bool condition_holds(std::span<const Token> tokens, const Scanner& scanner, const LiteralReader& literals,
                     Diagnostics& diagnostics) {
  namespace x3 = parsing::x3;
  Evaluator evaluator(scanner, literals, diagnostics);
  const Token* next = tokens.data();
  const Token* const last = next + tokens.size();
  Number value;
  try {
    x3::expect[grammar::expression].parse(next, last, parsing::Context<Evaluator>(evaluator), x3::unused,
                                          value);
  } catch (const x3::expectation_failure<const Token*>& failure) {
    diagnostics.error(failure.where()->location, fmt::format("expected {} in #if", failure.which()));
    return false;
  }

  if (next->kind != end) {
    diagnostics.error(next->location,
                      fmt::format("expected an operator before '{}' in #if", scanner.text(*next)));
  } else if (value.fault != Location::none) {
    diagnostics.error(value.fault, "division by zero in #if");
  } else {
    return value.bits != 0;
  }
  return false;
}

}  // namespace tessera::c
