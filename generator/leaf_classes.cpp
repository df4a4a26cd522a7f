// The values are cut into ranges at the numbers that the tests mention. Over one range, interval arithmetic
// decides most tests; one that it cannot decide counts as both true and false.
#include "generator/leaf_classes.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "support/arithmetic.hpp"

namespace tessera::generator {
namespace {

using mdesc::Expression;
using Kind = Expression::Kind;

struct Range {
  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;

  bool is_single() const { return low == high; }
  bool is_zero() const { return low == 0 && high == 0; }
  bool excludes_zero() const { return low > 0 || high < 0; }
};

Range truth(bool certain, bool impossible) {
  return {certain ? 1 : 0, impossible ? 0 : 1};
}

Range negation(Range a) {
  return truth(a.is_zero(), a.excludes_zero());
}

Range less(Range a, Range b) {
  return truth(a.high < b.low, a.low >= b.high);
}

Range within(Range a, std::int64_t low, std::int64_t high) {
  return truth(a.low >= low && a.high <= high, a.high < low || a.low > high);
}

Range apply(const mdesc::Primitive& primitive, Range a, Range b) {
  if (a.is_single() && b.is_single()) return {primitive.apply(a.low, b.low), primitive.apply(a.low, b.low)};
  const std::string_view name = primitive.spelling;
  const Range equality = truth(false, a.high < b.low || b.high < a.low);
  if (name == "<") return less(a, b);
  if (name == ">") return less(b, a);
  if (name == "<=") return negation(less(b, a));
  if (name == ">=") return negation(less(a, b));
  if (name == "==") return equality;
  if (name == "!=") return negation(equality);
  if (name == "!") return negation(a);
  if (name == "&&") return truth(a.excludes_zero() && b.excludes_zero(), a.is_zero() || b.is_zero());
  if (name == "||") return truth(a.excludes_zero() || b.excludes_zero(), a.is_zero() && b.is_zero());
  if (b.is_single() && b.low > 0 && b.low < 63) {
    const std::int64_t span = std::int64_t{1} << b.low;
    if (name == "fits_signed") return within(a, -span / 2, span / 2 - 1);
    if (name == "fits_unsigned") return within(a, 0, span - 1);
  }
  return {};
}

Range range_of(const Expression& expression, std::span<const Range> locals, const mdesc::Grammar& grammar) {
  std::vector<Range> ranges;
  ranges.reserve(expression.operands.size());
  for (const Expression& operand : expression.operands) ranges.push_back(range_of(operand, locals, grammar));
  switch (expression.kind) {
    case Kind::number: return {expression.number, expression.number};
    case Kind::local: return locals[expression.number];
    case Kind::call: return range_of(grammar.functions[expression.number].body, ranges, grammar);
    case Kind::primitive: return apply(*expression.primitive, ranges.front(), ranges.back());
    case Kind::conditional:
      return ranges[0].excludes_zero() ? ranges[1] : ranges[0].is_zero() ? ranges[2] : Range{};
    default: return {};
  }
}

/// Adds the first value of each range that the expression may tell from the one before.
void add_cuts(const Expression& expression, const mdesc::Grammar& grammar, std::set<std::int64_t>& cuts) {
  using namespace arithmetic;
  mdesc::for_each_part(expression, [&](const Expression& part) {
    if (part.kind == Kind::call) add_cuts(grammar.functions[part.number].body, grammar, cuts);
    if (part.kind != Kind::number) return;
    const std::int64_t power = shift_left(1, part.number);
    cuts.insert({part.number, add(part.number, 1), negate(part.number), subtract(1, part.number)});
    cuts.insert({power, power / 2, -(power / 2)});
  });
}

std::set<std::int64_t> cuts_of(std::span<const mdesc::Guard> tests, const mdesc::Grammar& grammar,
                               unsigned bits) {
  std::set<std::int64_t> cuts{INT64_MIN >> (64 - bits), 0};
  for (const mdesc::Guard& test : tests) add_cuts(*test.condition, grammar, cuts);
  std::erase_if(cuts, [&](std::int64_t cut) { return !fits_signed(cut, bits); });
  return cuts;
}

}  // namespace

std::vector<std::int64_t> leaf_samples(std::span<const mdesc::Guard> tests, const mdesc::Grammar& grammar,
                                       unsigned bits) {
  std::set<std::int64_t> centres = cuts_of(tests, grammar, bits);
  for (unsigned bit = 0; bit < bits; ++bit)
    centres.insert({arithmetic::shift_left(1, bit), arithmetic::shift_left(-1, bit)});
  for (const std::uint64_t pattern : {0x5555'5555'5555'5555U, 0x0123'4567'89AB'CDEFU})
    centres.insert(pattern);

  std::set<std::int64_t> values;
  for (const std::int64_t centre : centres) {
    for (std::int64_t step = -4; step <= 4; ++step)
      values.insert(sign_extend(arithmetic::add(centre, step), bits));
  }
  std::vector<std::int64_t> samples(values.begin(), values.end());
  std::ranges::sort(samples, {},
                    [](std::int64_t value) { return std::pair(value < 0 ? ~value : value - 1, value < 0); });
  return samples;
}

std::uint64_t leaf_class(std::int64_t value, std::span<const mdesc::Guard> tests,
                         const mdesc::Grammar& grammar) {
  std::uint64_t mask = 0;
  for (std::size_t bit = 0; bit < tests.size(); ++bit) {
    if (evaluate(*tests[bit].condition, grammar.functions, {&value, 1}) != 0) mask |= std::uint64_t{1} << bit;
  }
  return mask;
}

std::optional<std::vector<std::uint64_t>> leaf_classes(std::span<const mdesc::Guard> tests,
                                                       const mdesc::Grammar& grammar, unsigned bits) {
  constexpr int undecided_limit = 10;
  const std::set<std::int64_t> cuts = cuts_of(tests, grammar, bits);

  std::set<std::uint64_t> classes;
  for (auto cut = cuts.begin(); cut != cuts.end(); ++cut) {
    const Range values{*cut, std::next(cut) == cuts.end() ? ~*cuts.begin() : *std::next(cut) - 1};
    std::uint64_t certain = 0;
    std::uint64_t undecided = 0;
    for (std::size_t bit = 0; bit < tests.size(); ++bit) {
      const Range outcome = range_of(*tests[bit].condition, {&values, 1}, grammar);
      if (!outcome.is_zero()) (outcome.excludes_zero() ? certain : undecided) |= std::uint64_t{1} << bit;
    }
    if (std::popcount(undecided) > undecided_limit) return std::nullopt;
    for (std::uint64_t subset = undecided; subset != 0; subset = (subset - 1) & undecided)
      classes.insert(certain | subset);
    classes.insert(certain);
  }
  return std::vector(classes.begin(), classes.end());
}

}  // namespace tessera::generator
