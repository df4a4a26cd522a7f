#include "opt/analysis/ranges.hpp"

#include <algorithm>

namespace tessera::opt {
namespace {

using Wide = __int128;

constexpr Range unknown{1, 0};
constexpr Range truth{0, 1};
constexpr std::size_t incoming_limit = 8;

Range joined(const Range& a, const Range& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// Nothing if some of the results wrap around.
std::optional<Range> spanning(Type type, std::initializer_list<Wide> results) {
  const auto [low, high] = std::minmax(results);
  const Range whole = Range::of(type);
  if (low < whole.low || high > whole.high) return std::nullopt;
  return Range{static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
}

std::optional<Range> exactly(Op op, Type type, const Range& a, const Range& b) {
  if (op == Op::add) return spanning(type, {Wide{a.low} + b.low, Wide{a.high} + b.high});
  if (op == Op::sub) return spanning(type, {Wide{a.low} - b.high, Wide{a.high} - b.low});
  return spanning(type,
                  {Wide{a.low} * b.low, Wide{a.low} * b.high, Wide{a.high} * b.low, Wide{a.high} * b.high});
}

std::optional<Op> as_signed(Op op) {
  switch (op) {
    case Op::ult: return Op::lt;
    case Op::ule: return Op::le;
    case Op::ugt: return Op::gt;
    case Op::uge: return Op::ge;
    default: return std::nullopt;
  }
}

Range of_comparison(Op op, Type type, const Range& a, const Range& b) {
  const auto answer = [](bool is_sure, bool is_possible) {
    return Range{is_sure ? 1 : 0, is_possible ? 1 : 0};
  };
  const bool can_be_equal = a.low <= b.high && b.low <= a.high;
  if (as_signed(op) && a.is_natural() && b.is_natural()) op = *as_signed(op);
  switch (op) {
    case Op::eq: return answer(false, can_be_equal);
    case Op::ne: return answer(!can_be_equal, true);
    case Op::lt: return answer(a.high < b.low, a.low < b.high);
    case Op::le: return answer(a.high <= b.low, a.low <= b.high);
    case Op::gt: return answer(a.low > b.high, a.high > b.low);
    case Op::ge: return answer(a.low >= b.high, a.high >= b.low);
    case Op::add_overflows: return answer(false, !exactly(Op::add, type, a, b));
    case Op::sub_overflows: return answer(false, !exactly(Op::sub, type, a, b));
    case Op::mul_overflows: return answer(false, !exactly(Op::mul, type, a, b));
    default: return truth;
  }
}

}  // namespace

Range Range::of(Type type) {
  const std::int64_t high = INT64_MAX >> (64 - bit_width(type));
  return {~high, high};
}

Range Ranges::operator[](Value value) const {
  const Node& node = graph_[value];
  if (node.op == Op::constant) return {node.integer(), node.integer()};
  const Range range = index(value) < ranges_.size() ? ranges_[value] : unknown;
  return range.low <= range.high ? range : Range::of(node.type);
}

void Ranges::set(Value value, Range range) {
  if (index(value) >= ranges_.size()) ranges_.resize(graph_.value_count(), unknown);
  ranges_[value] = range;
}

void Ranges::enter(BlockId block) {
  block_ = block;
  for (; !changes_.empty() && !flow_.dominates(changes_.back().block, block); changes_.pop_back())
    ranges_[changes_.back().value] = changes_.back().former;
  if (block == Graph::entry || flow_.incoming(block).size() > incoming_limit) return;
  const Values& parameters = graph_[block].parameters;
  for (std::size_t position = 0; position < parameters.size(); ++position) {
    if (is_integer(graph_.type_of(parameters[position])))
      set(parameters[position], of_parameter(parameters[position], position));
  }
}

/// A counter that never wraps around stays on one side of its start.
Range Ranges::of_parameter(Value parameter, std::size_t position) {
  const Range whole = Range::of(graph_.type_of(parameter));
  Range range{whole.high, whole.low};
  for (const Incoming& edge : flow_.incoming(block_)) {
    const std::vector<Edge>& edges = graph_[edge.from].edges;
    // The pass may have decided the branch, and dropped an edge.
    const std::size_t number = edges.size() == 1 ? 0 : edge.number;
    if (edges[number].target != block_) continue;
    const Value argument = graph_.resolve(edges[number].arguments[position]);
    const Node& next = graph_[argument];
    if (argument == parameter) continue;
    if (next.is_exact() && graph_.resolve(next.operand(0)) == parameter &&
        graph_.is(next.operand(1), Op::constant)) {
      const bool rises = graph_[next.operand(1)].integer() > 0;
      range = rises ? Range{range.low, whole.high} : Range{whole.low, range.high};
    } else {
      range = joined(range, (*this)[argument]);
    }
  }
  return range;
}

void Ranges::learn(const Condition& condition, bool outcome) {
  if (!is_integer(condition.type) || !negated(condition.op, condition.type)) return;
  Op op = outcome ? condition.op : *negated(condition.op, condition.type);
  Value lesser = condition.left;
  Value greater = condition.right;
  Range a = (*this)[lesser];
  Range b = greater == Value::none ? Range{condition.number, condition.number} : (*this)[greater];
  if (op == Op::gt || op == Op::ge || op == Op::ugt || op == Op::uge) {
    op = *swapped(op);
    std::swap(lesser, greater);
    std::swap(a, b);
  }
  if (as_signed(op)) {
    if (!b.is_natural()) return;
    a.low = std::max<std::int64_t>(a.low, 0);
    op = *as_signed(op);
  }

  if (op == Op::eq) {
    narrow(lesser, b);
    narrow(greater, a);
  } else if (op == Op::ne) {
    if (b.low == b.high && a.low < a.high)
      narrow(lesser, {a.low + (a.low == b.low ? 1 : 0), a.high - (a.high == b.low ? 1 : 0)});
  } else if (const std::int64_t gap = op == Op::lt ? 1 : 0; Wide{a.low} + gap <= b.high) {
    narrow(lesser, {a.low, b.high - gap});
    narrow(greater, {a.low + gap, b.high});
  }
}

void Ranges::narrow(Value value, Range range) {
  if (value == Value::none || is_floating(graph_[value].op)) return;
  const Range former = (*this)[value];
  range = {std::max(range.low, former.low), std::min(range.high, former.high)};
  changes_.push_back({block_, value, former});
  set(value, range);
  // What holds of a sign extension holds of its operand.
  if (graph_.is(value, Op::sext)) narrow(graph_.operand(value, 0), range);
  if (!graph_.is(value, Op::add) || !graph_.is(graph_.operand(value, 1), Op::constant)) return;
  // Taking the constant off again undoes any wrapping around.
  const Value term = graph_.operand(value, 0);
  const auto before = exactly(Op::sub, graph_.type_of(value), range, (*this)[graph_.operand(value, 1)]);
  if (before && range.low <= range.high && !graph_.is(term, Op::add)) narrow(term, *before);
}

void Ranges::define(Value value) {
  if (is_integer(graph_.type_of(value))) set(value, result_of(graph_[value]));
}

Range Ranges::result_of(const Node& node) const {
  if (node.op == Op::select) return joined((*this)[node.operand(1)], (*this)[node.operand(2)]);
  if (is_float(node.source)) return is_comparison(node.op) ? truth : Range::of(node.type);
  const Range a = (*this)[node.operand(0)];
  const Range b = info(node.op).operand_count == 2 ? (*this)[node.operand(1)] : a;
  if (is_comparison(node.op)) return of_comparison(node.op, node.source, a, b);
  return of_arithmetic(node, a, b).value_or(Range::of(node.type));
}

std::optional<Range> Ranges::of_arithmetic(const Node& node, Range a, Range b) const {
  const std::int64_t width = bit_width(node.type);
  const bool is_count = b.low == b.high && b.lies_in({0, width - 1});
  const auto only_if = [](bool holds, Range range) { return holds ? std::optional(range) : std::nullopt; };
  switch (node.op) {
    case Op::add:
    case Op::sub:
    case Op::mul: return exactly(node.op, node.type, a, b);
    case Op::neg: return exactly(Op::sub, node.type, {0, 0}, a);
    case Op::sext: return a;
    case Op::zext: return a.is_natural() ? a : Range{0, 2 * Range::of(node.source).high + 1};
    case Op::trunc: return only_if(a.lies_in(Range::of(node.type)), a);
    case Op::bit_and:
      if (!a.is_natural()) return only_if(b.is_natural(), {0, b.high});
      return Range{0, b.is_natural() ? std::min(a.high, b.high) : a.high};
    case Op::bit_or:
    case Op::bit_xor:
      if (!a.is_natural() || !b.is_natural()) return std::nullopt;
      return Range{0, INT64_MAX >> (std::countl_zero<std::uint64_t>(a.high | b.high) - 1)};
    case Op::shl:
      if (!is_count) return std::nullopt;
      return spanning(node.type, {a.low * (Wide{1} << b.low), a.high * (Wide{1} << b.low)});
    case Op::shr:
      if (!a.is_natural() && is_count && b.low > 0) return Range{0, Range::of(node.type).high >> (b.low - 1)};
      if (!a.is_natural()) return std::nullopt;
      [[fallthrough]];
    case Op::sar: return is_count ? Range{a.low >> b.low, a.high >> b.low} : joined(a, {0, 0});
    case Op::udiv:
      if (!a.is_natural()) return std::nullopt;
      [[fallthrough]];
    case Op::div:
      if (b.low <= 0) return std::nullopt;
      return Range{std::min(a.low / b.low, a.low / b.high), std::max(a.high / b.low, a.high / b.high)};
    case Op::urem: return only_if(b.is_natural(), {0, b.high - (b.high > 0 ? 1 : 0)});
    case Op::rem:
      if (!b.is_natural() || b.high == 0) return std::nullopt;
      return Range{a.is_natural() ? 0 : 1 - b.high, b.high - 1};
    case Op::clz:
    case Op::ctz:
    case Op::popcount: return Range{0, width};
    default: return std::nullopt;
  }
}

}  // namespace tessera::opt
