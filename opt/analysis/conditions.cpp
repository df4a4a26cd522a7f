#include "opt/analysis/conditions.hpp"

#include <algorithm>

namespace tessera::opt {
namespace {

/// The ways in which two integers can lie, signed and unsigned, that make the comparison hold.
std::optional<unsigned> orders_of(Op op) {
  constexpr unsigned equal = 1;
  constexpr unsigned less_below = 2;
  constexpr unsigned less_above = 4;
  constexpr unsigned greater_below = 8;
  constexpr unsigned greater_above = 16;
  switch (op) {
    case Op::eq: return equal;
    case Op::lt: return less_below | less_above;
    case Op::gt: return greater_below | greater_above;
    case Op::ult: return less_below | greater_below;
    case Op::ugt: return less_above | greater_above;
    case Op::ne:
    case Op::ge:
    case Op::le:
    case Op::uge:
    case Op::ule: return 31 & ~*orders_of(*negated(op, Type::i32));
    default: return std::nullopt;
  }
}

bool holds_for(const Condition& condition, std::int64_t value) {
  const auto bits = [&](std::int64_t number) { return ir::integer_bits(condition.type, number); };
  return ir::evaluate(condition.op, Type::i32, condition.type, bits(value), bits(condition.number))->low != 0;
}

/// Each comparison changes only next to its number, to 0, or to the least value; so a few values stand for
/// all.
std::optional<bool> implied_by_numbers(const Condition& known, bool outcome, const Condition& asked) {
  const std::uint64_t least = std::uint64_t{1} << (bit_width(known.type) - 1);
  std::optional<bool> answer;
  for (const std::uint64_t centre :
       {std::uint64_t(known.number), std::uint64_t(asked.number), std::uint64_t{0}, least}) {
    for (const std::uint64_t value : {centre - 1, centre, centre + 1}) {
      if (holds_for(known, value) != outcome) continue;
      const bool holds = holds_for(asked, value);
      if (answer == !holds) return std::nullopt;
      answer = holds;
    }
  }
  return answer;
}

}  // namespace

Condition Condition::of(const Graph& graph, Value value) {
  const Node& node = graph[value];
  if (!is_comparison(node.op)) return {Op::ne, node.type, value, Value::none, 0};
  const std::optional<std::int64_t> number = graph.integer_of(node.operand(1));
  return {node.op, node.source, node.operand(0), number ? Value::none : node.operand(1), number.value_or(0)};
}

std::optional<bool> implied(const Condition& known, bool outcome, const Condition& asked) {
  const bool is_alike = known.left == asked.left && known.right == asked.right;
  if (!is_alike && (known.left != asked.right || known.right != asked.left)) return std::nullopt;
  if (is_alike && known.op == asked.op && known.number == asked.number) return outcome;
  if (is_float(known.type) || !orders_of(known.op) || !orders_of(asked.op)) return std::nullopt;
  if (known.right == Value::none) return implied_by_numbers(known, outcome, asked);

  const unsigned possible = outcome ? *orders_of(known.op) : 31 & ~*orders_of(known.op);
  const unsigned wanted = *orders_of(is_alike ? asked.op : *swapped(asked.op));
  if ((possible & wanted) == 0) return false;
  return (possible & ~wanted) == 0 ? std::optional(true) : std::nullopt;
}

std::size_t edge_taken(const Graph& graph, const Node& terminator, std::int64_t value) {
  if (terminator.op == Op::branch) return value != 0 ? 0 : 1;
  const std::span<const ir::Case> cases = graph.source.cases_of(terminator);
  const auto found = std::ranges::lower_bound(cases, value, {}, &ir::Case::high);
  return found != cases.end() && found->low <= value ? index(found->target) : 0;
}

}  // namespace tessera::opt
