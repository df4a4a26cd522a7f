#include "opt/loops/evolution.hpp"

#include <algorithm>

#include "opt/analysis/conditions.hpp"

namespace tessera::opt {
namespace {

constexpr unsigned depth_limit = 12;

bool is_unsigned(Op op) {
  return op == Op::ult || op == Op::ule || op == Op::ugt || op == Op::uge;
}

/// The comparison that holds while a value that moves by `step` has not reached another.
Op short_of(std::int64_t step, bool as_unsigned) {
  return step > 0 ? (as_unsigned ? Op::ult : Op::lt) : (as_unsigned ? Op::ugt : Op::gt);
}

bool moves_toward_limit(const Counter& counter) {
  const Op strict = is_inclusive(counter.op) ? *swapped(*negated(counter.op, Type::i32)) : counter.op;
  return strict == short_of(counter.step, is_unsigned(counter.op));
}

/// Whether it is a constant that can take `count` steps without wrapping around.
bool has_room(const Graph& graph, Value value, const Counter& counter, int count) {
  const std::optional<std::int64_t> number = graph.integer_of(value);
  if (!number) return false;
  const unsigned width = bit_width(graph.type_of(value));
  const __int128 exact = (is_unsigned(counter.op) ? __int128{zero_extend(*number, width)} : *number) +
                         __int128{counter.step} * count;
  return exact == (is_unsigned(counter.op) ? __int128{zero_extend(exact, width)} : sign_extend(exact, width));
}

}  // namespace

std::optional<Evolution> Evolution::of(const PreparedLoops& prepared, const Loop& loop) {
  if (!loop.is_innermost || prepared.preheader(loop) == BlockId::none ||
      prepared.flow.incoming(loop.header).size() != 2)
    return std::nullopt;
  return Evolution(prepared, loop);
}

Evolution::Evolution(const PreparedLoops& prepared, const Loop& loop)
    : loop(loop),
      preheader(prepared.preheader(loop)),
      back(prepared.flow.incoming(loop.header)[1]),
      out(prepared.graph),
      prepared_(prepared),
      graph_(prepared.graph) {
  find_counter();
}

Value Evolution::start_of(Value parameter) const {
  const Values& parameters = graph_[loop.header].parameters;
  return graph_[preheader].edges[0].arguments[std::ranges::find(parameters, parameter) - parameters.begin()];
}

Value Evolution::next_of(Value parameter) const {
  const Values& parameters = graph_[loop.header].parameters;
  const auto found = std::ranges::find(parameters, parameter);
  return found == parameters.end()
             ? Value::none
             : graph_[back.from].edges[back.number].arguments[found - parameters.begin()];
}

void Evolution::find_counter() {
  const Node& last = graph_.terminator(back.from);
  if (last.op != Op::branch ||
      prepared_.loops.contains(loop, graph_[back.from].edges[1 - back.number].target))
    return;
  const Node& test = graph_[last.operand(0)];
  if (!is_comparison(test.op) || is_float(test.source) || !negated(test.op, test.source)) return;

  Counter found{.parameter = {},
                .next = {},
                .start = {},
                .step = 0,
                .tested = test.operand(0),
                .op = back.number == 0 ? test.op : *negated(test.op, test.source),
                .limit = test.operand(1)};
  if (prepared_.is_invariant(found.tested, loop)) {
    std::swap(found.tested, found.limit);
    found.op = *swapped(found.op);
  }
  found.parameter = graph_.is(found.tested, Op::add) ? graph_.operand(found.tested, 0) : found.tested;
  found.next = next_of(found.parameter);
  if (found.next == Value::none || !graph_.is(found.next, Op::add) ||
      graph_.operand(found.next, 0) != found.parameter)
    return;
  found.step = graph_.integer_of(graph_.operand(found.next, 1)).value_or(0);
  if (found.step == 0 || !fits_signed(found.step, 16) || !prepared_.is_invariant(found.limit, loop) ||
      (found.tested != found.parameter && found.tested != found.next)) {
    return;
  }
  found.start = start_of(found.parameter);

  const bool is_unit = found.step == 1 || found.step == -1;
  const bool stops_in_time = (is_unit && !is_inclusive(found.op)) || has_room(graph_, found.limit, found, 1);
  const bool starts_in_time =
      has_room(graph_, found.start, found, 1) ||
      (is_unit && is_known_short_of_end(found, short_of(found.step, is_unsigned(found.op))));
  if (found.tested == found.next && moves_toward_limit(found) && stops_in_time && starts_in_time)
    found.exact_under = is_unsigned(found.op) ? Op::zext : Op::sext;
  if (found.tested == found.next && graph_[found.next].is_exact() && !is_unsigned(found.op))
    found.exact_under = Op::sext;
  counter = found;
}

/// Whether a branch before the loop found the start to be `strict` something.
bool Evolution::is_known_short_of_end(const Counter& found, Op strict) const {
  if (prepared_.flow.incoming(preheader).size() != 1) return false;
  const Incoming guard = prepared_.flow.incoming(preheader)[0];
  const Node& last = graph_.terminator(guard.from);
  if (last.op != Op::branch) return false;
  const Condition known = Condition::of(graph_, last.operand(0));
  Condition asked = known;
  asked.op = known.left == found.start ? strict : *swapped(strict);
  return (known.left == found.start || known.right == found.start) &&
         implied(known, guard.number == 0, asked) == true;
}

std::optional<Value> Evolution::rounds_back() {
  if (!counter) return std::nullopt;
  const Counter& it = *counter;
  const std::int64_t stride = std::abs(it.step);
  if (it.op == Op::ne ? stride != 1
                      : !moves_toward_limit(it) || (stride != 1 && !has_room(graph_, it.limit, it, 1)))
    return std::nullopt;

  const Value first = it.tested == it.next ? out.with(Op::add, it.start, it.step) : it.start;
  const Value distance =
      it.step > 0 ? out.binary(Op::sub, it.limit, first) : out.binary(Op::sub, first, it.limit);
  if (it.op == Op::ne) return distance;
  const Value span = out.with(Op::add, distance, is_inclusive(it.op) ? 0 : -1);
  const Value rounds = out.with(Op::add, out.with(Op::udiv, span, stride), 1);
  return out.select(out.binary(it.op, first, it.limit), rounds, graph_.integer(graph_.type_of(first), 0));
}

Value Evolution::value_in_round(const Terms& terms, Value round) {
  const Type type = graph_.type_of(terms[0]);
  Value value = terms[0];
  const auto add = [&](Value term, Value factor) {
    value = out.binary(Op::add, value, out.binary(Op::mul, term, factor));
  };
  if (terms.size() > 1) add(terms[1], out.resize(type, round));
  if (terms.size() > 2) {
    // Halving the even factor first loses no bit.
    const Value half = out.resize(type, out.with(Op::shr, round, 1));
    add(terms[2],
        out.binary(Op::mul, half, out.resize(type, out.with(Op::bit_or, out.with(Op::add, round, -1), 1))));
  }
  return value;
}

std::pair<Value, Value> Evolution::add_counter(Value start, Value step) {
  const Value parameter = graph_.add_parameter(loop.header, graph_.type_of(start));
  const Value next =
      graph_.add({.op = Op::add, .type = graph_.type_of(start), .in = {index(parameter), index(step)}});
  Values& code = graph_[loop.header].code;
  code.insert(code.begin(), next);
  graph_[preheader].edges[0].arguments.push_back(start);
  graph_[back.from].edges[back.number].arguments.push_back(next);
  return {parameter, next};
}

Terms Evolution::terms_of(Value value, unsigned depth) {
  if (prepared_.is_invariant(value, loop)) return {value};
  if (depth > depth_limit || !is_integer(graph_.type_of(value))) return {};
  // Meeting a value again while it is derived gives "unknown".
  if (const auto [entry, is_new] = known_.try_emplace(value); !is_new) return entry->second;
  Terms terms = derive(value, depth + 1);
  return known_[value] = std::move(terms);
}

Terms Evolution::derive(Value value, unsigned depth) {
  const Node node = graph_[value];
  if (node.op == Op::parameter) {
    if (next_of(value) == Value::none) return {};
    const Node next = graph_[next_of(value)];
    const bool is_left = (next.op == Op::add || next.op == Op::sub) && next.operand(0) == value;
    if (!is_left && (next.op != Op::add || next.operand(1) != value)) return {};
    Terms terms = terms_of(next.operand(is_left ? 1 : 0), depth);
    if (terms.empty() || terms.size() > 2) return {};
    for (Value& term : terms) term = next.op == Op::sub ? out.unary(Op::neg, term) : term;
    terms.insert(terms.begin(), start_of(value));
    return terms;
  }

  if (!is_pure(node.op)) return {};
  Terms a = terms_of(node.operand(0), depth);
  Terms b = info(node.op).operand_count == 2 ? terms_of(node.operand(1), depth) : a;
  if (a.empty() || b.empty()) return {};
  if (node.op == Op::add || node.op == Op::sub) return sum(node.op, a, b);
  if (node.op == Op::mul && a.size() == 1) std::swap(a, b);
  if (counter && node.op == counter->exact_under &&
      (node.operand(0) == counter->parameter || node.operand(0) == counter->next))
    return {out.convert(node.op, node.type, a[0]), graph_.integer(node.type, counter->step)};
  const bool scales = (node.op == Op::mul || node.op == Op::shl) && b.size() == 1 &&
                      (node.op == Op::mul || graph_.integer_of(b[0]));
  if (!scales && node.op != Op::trunc && node.op != Op::neg) return {};
  for (Value& term : a)
    term = scales               ? out.binary(node.op, term, b[0])
           : node.op == Op::neg ? out.unary(Op::neg, term)
                                : out.resize(node.type, term);
  return a;
}

Terms Evolution::sum(Op op, Terms a, const Terms& b) {
  a.resize(std::max(a.size(), b.size()), graph_.integer(graph_.type_of(a[0]), 0));
  for (std::size_t degree = 0; degree < b.size(); ++degree) a[degree] = out.binary(op, a[degree], b[degree]);
  return a;
}

}  // namespace tessera::opt
