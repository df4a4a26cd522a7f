#include <charconv>
#include <cmath>
#include <cstdlib>

#include "frontend/pascal/meaning/environment.hpp"

namespace tessera::pascal {
namespace {

constexpr std::int64_t greatest_label = 9999;

std::int64_t digits_of(const Node& node) {
  std::int64_t value = INT64_MAX;
  std::from_chars(node.text().begin(), node.text().end(), value);
  return value;
}

class Evaluator {
 public:
  explicit Evaluator(Environment& environment) : environment_(environment), types_(environment.types) {}

  Constant evaluate(const Node& node) {
    switch (node.kind) {
      case Kind::integer: return integer(node, digits_of(node));
      case Kind::real: return real(node, std::strtod(std::string(node.text()).c_str(), nullptr));
      case Kind::string: return text(characters_of(*node.token));
      case Kind::name: return named(node);
      case Kind::signed_term:
        if (!node[0].is(Kind::signed_factor)) return with_sign(node);
        [[fallthrough]];
      default: environment_.require_extensions(node, "expressions in the place of constants");
    }
    switch (node.kind) {
      case Kind::signed_term:
      case Kind::signed_factor: return with_sign(node);
      case Kind::parenthesised: return evaluate(node[0]);
      case Kind::chain: return chain(node);
      case Kind::designator: return call(node);
      default: fail(node, "expected a constant");
    }
  }

 private:
  Constant integer(const Node& node, std::int64_t value) const {
    if (!integer_range.contains(value)) fail(node, "this number is too large for an integer");
    return {types_.integer, value, static_cast<double>(value)};
  }

  Constant real(const Node& node, double value) const {
    if (!std::isfinite(value)) fail(node, "this number is too large for a real");
    return {types_.real, 0, value};
  }

  Constant text(std::string characters) const {
    const bool is_one = characters.size() == 1;
    return {is_one ? types_.character : types_.literal_of(characters.size()),
            is_one ? static_cast<unsigned char>(characters[0]) : 0, 0, std::move(characters)};
  }

  Constant named(const Node& name) {
    const Entity entity = environment_.scopes.find(name);
    if (const auto* constant = std::get_if<const Constant*>(&entity)) return **constant;
    fail(name, "'{}' is not a constant", name.text());
  }

  Constant with_sign(const Node& node) {
    const Constant number = evaluate(node[0]);
    if (!types_.is_number(number.type)) fail(node, "only a number can have a sign");
    const int sign = node.starts_with(TokenKind::minus) ? -1 : 1;
    return number.type == types_.real ? real(node, sign * number.real) : integer(node, sign * number.ordinal);
  }

  Constant chain(const Node& node) {
    Constant left = evaluate(node[0]);
    for (const Node& operation : node.all_but_first()) left = apply(operation, left, evaluate(operation[0]));
    return left;
  }

  Constant apply(const Node& node, const Constant& a, const Constant& b) const {
    const TokenKind op = node.token->kind;
    if (op == TokenKind::plus && types_.is_text(a.type) && types_.is_text(b.type))
      return text(a.characters + b.characters);
    const bool are_integers = a.type == types_.integer && b.type == types_.integer;
    if (types_.is_number(a.type) && types_.is_number(b.type)) {
      switch (op) {
        case TokenKind::plus:
          return are_integers ? integer(node, a.ordinal + b.ordinal) : real(node, a.real + b.real);
        case TokenKind::minus:
          return are_integers ? integer(node, a.ordinal - b.ordinal) : real(node, a.real - b.real);
        case TokenKind::star:
          return are_integers ? integer(node, a.ordinal * b.ordinal) : real(node, a.real * b.real);
        default: break;
      }
      const bool divides = op == TokenKind::slash || op == TokenKind::kw_div || op == TokenKind::kw_mod;
      if (divides && b.real == 0) fail(node, "this divides by zero");
      if (op == TokenKind::slash) return real(node, a.real / b.real);
      if (op == TokenKind::kw_div && are_integers) return integer(node, a.ordinal / b.ordinal);
      if (op == TokenKind::kw_mod && are_integers && b.ordinal > 0)
        return integer(node, (a.ordinal % b.ordinal + b.ordinal) % b.ordinal);
    }
    fail(node, "'{}' gives no constant for these operands", node.text());
  }

  Constant call(const Node& node) {
    const bool is_standard =
        std::holds_alternative<const StandardRoutine*>(environment_.scopes.find(node[0]));
    if (is_standard && node.size == 2 && node[1].is(Kind::arguments) && node[1].size == 1) {
      const std::string_view name = environment_.names.text(node.token->name);
      const Constant argument = evaluate(node[1][0]);
      if (name == "ord" && argument.type->is(Type::ordinal)) return integer(node, argument.ordinal);
      if (name == "chr" && argument.type == types_.integer && byte_range.contains(argument.ordinal))
        return text({static_cast<char>(argument.ordinal)});
    }
    fail(node, "expected a constant");
  }

  Environment& environment_;
  Types& types_;
};

}  // namespace

Constant constant_of(Environment& environment, const Node& node) {
  return Evaluator(environment).evaluate(node);
}

Range cases_of(Environment& environment, const Node& node, const Type* type) {
  const auto value_of = [&](const Node& bound) {
    const Constant constant = constant_of(environment, bound);
    if (constant.type->host != type->host)
      fail(bound, "expected {}, not {}", type->host->description(), constant.type->description());
    return constant.ordinal;
  };
  if (!node.is(Kind::range)) {
    const std::int64_t value = value_of(node);
    return {value, value};
  }
  environment.require_extensions(node, "ranges of cases");
  const Range range{value_of(node[0]), value_of(node[1])};
  if (range.count() <= 0) fail(node, "this range ends before it starts");
  return range;
}

void take_cases(std::map<std::int64_t, std::int64_t>& taken, Range cases, const Node& node) {
  const auto after = taken.upper_bound(cases.high);
  if (after != taken.begin() && std::prev(after)->second >= cases.low)
    fail(node, "this case is there already");
  taken.emplace_hint(after, cases.low, cases.high);
}

std::int64_t label_number(const Node& integer) {
  if (digits_of(integer) > greatest_label) fail(integer, "a label must be at most {}", greatest_label);
  return digits_of(integer);
}

}  // namespace tessera::pascal
