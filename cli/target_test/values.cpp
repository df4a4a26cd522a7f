#include "cli/target_test/values.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "support/arithmetic.hpp"
#include "support/bits.hpp"

namespace tessera::cli::target_test {
namespace {

using arithmetic::add;
using arithmetic::negate;
using arithmetic::shift_left;
using ir::Bits;
using ir::Type;

constexpr std::size_t guard_edge_limit = 16;
constexpr unsigned random_constant_count = 3;

constexpr auto float_edges = std::to_array<double>(
    {0,      1,      0.5,      1.5,       2.5,     0.1,      255.75,   0x1p24 + 1, 0x1p31 - 1, 0x1p31, 0x1p32,
     0x1p53, 0x1p63, 0x1p-149, 0x1p-1074, 0x1p127, 0x1p1023, INFINITY, NAN,        NAN,        0});

Bits float_input(Type type, Random& random) {
  const ir::WidestFloat size =
      random.one_in(2) ? random.pick(float_edges) : ir::WidestFloat(random.bits() >> random.below(64)) / 7;
  return float_bits(type, random.one_in(2) ? size : -size);
}

std::uint64_t integer_input(unsigned width, std::span<const Bits> others, Random& random) {
  const std::uint64_t step = random.below(3) - 1;
  const std::uint64_t other = others.empty() ? 0 : random.pick(others).low;
  switch (random.below(10)) {
    case 0: return other;
    case 1: return other + step;
    case 2: return ~other + random.below(2);
    case 3: return step;
    case 4: return (std::uint64_t{1} << (width - 1)) + step;
    case 5: return (std::uint64_t{1} << random.below(width)) + step;
    case 6: return random.below(width);
    case 7: return sign_extend(random.bits(), 1 + random.below(width));
    default: return random.bits();
  }
}

}  // namespace

Bits input_value(Type type, std::span<const Bits> others, Random& random) {
  if (is_integer(type)) return integer_bits(type, integer_input(bit_width(type), others, random));
  return !others.empty() && random.one_in(4) ? random.pick(others) : float_input(type, random);
}

Bits distinct_value(Type type, Random& random) {
  if (is_integer(type)) return integer_bits(type, random.bits());
  return float_bits(type, ir::WidestFloat(random.bits()) / 7);
}

Constants::Constants(const mdesc::Grammar& grammar) : grammar_(grammar) {
  constexpr std::int64_t dense_limit = 66;
  for (std::int64_t value = -dense_limit; value <= dense_limit; ++value) candidates_.push_back(value);
  for (unsigned bit = 0; bit < 64; ++bit) {
    const std::int64_t power = shift_left(1, bit);
    for (const std::int64_t step : {-16, -8, -4, -2, -1, 0, 1}) {
      candidates_.insert(candidates_.end(), {add(power, step), add(negate(power), step)});
    }
    for (const std::uint64_t mask : {0xFFFULL, 0xFFFFULL, 0x5555555555555555ULL, 0x00FF00FF00FF00FFULL}) {
      candidates_.push_back(shift_left(mask, bit));
    }
  }
  for (const mdesc::Function& function : grammar.functions) scan(function.body);
  for (const mdesc::Rule& rule : grammar.rules) scan(rule.action);
  for (const mdesc::Production& production : grammar.productions) {
    for (const mdesc::Guard& guard : production.guards) {
      if (guard.condition) scan(*guard.condition);
    }
  }
}

/// A constant may reach any test of a field's width, through records and definitions.
void Constants::scan(const mdesc::Expression& expression) {
  mdesc::for_each_part(expression, [&](const mdesc::Expression& part) {
    if (part.primitive == nullptr || !part.primitive->spelling.starts_with("fits_")) return;
    if (part.operands[1].kind != mdesc::Expression::Kind::number) return;
    const bool is_signed = part.primitive->spelling == "fits_signed";
    const std::int64_t end = shift_left(1, part.operands[1].number - (is_signed ? 1 : 0));
    field_edges_.insert(field_edges_.end(), {add(end, -1), end});
    if (is_signed) field_edges_.insert(field_edges_.end(), {negate(end), ~end});
  });
}

std::vector<std::int64_t> Constants::for_leaf(const mdesc::Pattern& leaf, Type type, Random& random) const {
  const unsigned width = bit_width(type);
  const auto is_accepted = [&](std::int64_t value) {
    return (is_float(type) || fits_signed(value, width)) &&
           std::ranges::all_of(leaf.conditions, [&](const mdesc::Expression& condition) {
             return evaluate(condition, grammar_.functions, {&value, 1}) != 0;
           });
  };
  const auto accepted = [&](std::vector<std::int64_t> values) {
    std::erase_if(values, std::not_fn(is_accepted));
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
  };

  std::vector<std::int64_t> values;
  if (is_float(type)) {
    for (const double edge : float_edges) {
      for (const double value : {edge, -edge}) values.push_back(float_bits(type, value).low);
    }
    return accepted(values);
  }

  values = candidates_;
  for (const mdesc::Expression& condition : leaf.conditions) {
    mdesc::for_each_part(condition, [&](const mdesc::Expression& part) {
      for (const std::int64_t step : {-1, 0, 1}) values.push_back(add(part.number, step));
    });
  }
  const std::vector<std::int64_t> all = accepted(values);
  if (all.empty()) return {};

  values = all;
  std::erase_if(
      values, [&](std::int64_t value) { return is_accepted(add(value, -1)) && is_accepted(add(value, 1)); });
  random.shuffle(values);
  values.resize(std::min(values.size(), guard_edge_limit));
  values.insert(values.end(), {all.front(), all.back(), width - 1, width / 2});
  values.insert(values.end(), field_edges_.begin(), field_edges_.end());
  for (unsigned count = 0; count < random_constant_count; ++count) values.push_back(random.pick(all));
  values.push_back(sign_extend(random.bits(), width));
  return accepted(values);
}

}  // namespace tessera::cli::target_test
