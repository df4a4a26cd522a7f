#include <algorithm>

#include "opt/loops/evolution.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

constexpr std::size_t added_counter_limit = 3;

struct Uses {
  explicit Uses(const PreparedLoops& prepared)
      : counts(prepared.homes.size()), is_needed_after(prepared.homes.size()) {
    for (const BlockId block : prepared.flow.order()) {
      const auto note = [&](Value value, BlockId place) {
        const LoopId home = prepared.loops.around(prepared.homes[value]);
        if (home != LoopId::none && !prepared.loops.contains(prepared.loops[home], place))
          is_needed_after[value] = 1;
      };
      prepared.graph.for_each_use(prepared.graph[block], [&](Value value) {
        ++counts[value];
        note(value, block);
      });
      for (const Edge& edge : prepared.graph[block].edges) {
        for (const Value argument : edge.arguments) note(argument, edge.target);
      }
    }
  }

  IdVector<Value, std::uint32_t> counts;
  IdVector<Value, std::uint8_t> is_needed_after;
};

/// Calls `change(evolution, uses)` on each loop that has an evolution.
template <class Change>
bool change_loops(Graph& graph, Change change) {
  const PreparedLoops prepared(graph);
  const Uses uses(prepared);
  bool has_changed = false;
  for (const Loop& loop : prepared.loops.all()) {
    std::optional<Evolution> evolution = Evolution::of(prepared, loop);
    if (!evolution || !change(*evolution, prepared, uses)) continue;
    evolution->finish();
    has_changed = true;
  }
  graph.apply_replacements();
  return has_changed;
}

/// Whether each round stores a zero right after the last.
bool clears_in_order(Evolution& evolution, const Node& node) {
  const Graph& graph = evolution.out.graph;
  if (node.op != Op::store || !graph.is(node.operand(1), Op::constant) || bit_width(node.source) > 64 ||
      graph[node.operand(1)].integer() != 0) {
    return false;
  }
  const Terms address = evolution.terms_of(node.operand(0));
  return address.size() == 2 && graph.integer_of(address[1]) == byte_width(node.source);
}

void clear_at_once(Evolution& evolution, const Node store, Value rounds_back) {
  Appender& out = evolution.out;
  const Value start = evolution.terms_of(store.operand(0))[0];
  const Value rounds = out.with(Op::add, out.resize(out.graph.type_of(start), rounds_back), 1);
  out.make({.op = Op::zero_memory,
            .in = {index(start), index(out.with(Op::mul, rounds, byte_width(store.source)))}});
}

/// A loop that has no effect, or only clears an array, is taken to end if its counter moves toward its limit.
bool close(Evolution& evolution, const PreparedLoops& prepared, const Uses& uses, bool may_clear) {
  Graph& graph = prepared.graph;
  std::optional<Node> clearing;
  std::vector<std::pair<Value, Terms>> results;
  for (const BlockId id : prepared.loops.blocks_of(evolution.loop)) {
    const Block& block = graph[id];
    const auto stays = [&](const Edge& edge) {
      return prepared.loops.contains(evolution.loop, edge.target) &&
             prepared.flow.rank(edge.target) > prepared.flow.rank(id);
    };
    if (!evolution.counter || (id != evolution.back.from && !std::ranges::all_of(block.edges, stays)))
      return false;
    for (const Values* values : {&block.code, &block.parameters}) {
      for (const Value value : *values) {
        const Node node = graph[value];
        if (node.access.is_volatile) return false;
        if (has(node.op, ir::effect) && !has(node.op, ir::terminator)) {
          if (!may_clear || clearing || !prepared.flow.dominates(id, evolution.back.from) ||
              !clears_in_order(evolution, node)) {
            return false;
          }
          clearing = node;
        }
        if (uses.is_needed_after[value] != 0 &&
            results.emplace_back(value, evolution.terms_of(value)).second.empty())
          return false;
      }
    }
  }
  const std::optional<Value> rounds = evolution.rounds_back();
  if (!rounds) return false;
  if (clearing) clear_at_once(evolution, *clearing, *rounds);
  for (const auto& [value, terms] : results) graph.replace(value, evolution.value_in_round(terms, *rounds));
  graph.set_jump(evolution.preheader, graph[evolution.back.from].edges[1 - evolution.back.number]);
  return true;
}

void set_test(Evolution& evolution, Op op, Value tested, Value limit) {
  Graph& graph = evolution.out.graph;
  const Type type = graph.type_of(tested);
  const Op taken = evolution.back.number == 0 ? op : *negated(op, type);
  const Value test =
      graph.add({.op = taken, .type = Type::i32, .source = type, .in = {index(tested), index(limit)}});
  graph.insert_at_end(evolution.back.from, test);
  graph[graph[evolution.back.from].code.back()].in[0] = index(test);
}

/// Counts at the width of addresses, if the code extends the counter. Gives the next wide value, or `none`.
Value widen(Evolution& evolution, Value parameter, Op extend, const Values& code, Type pointer) {
  Graph& graph = evolution.out.graph;
  const Value narrow_next = evolution.next_of(parameter);
  const auto is_extension = [&](Value value) {
    return graph.is(value, extend) && graph.type_of(value) == pointer && !graph.is_replaced(value) &&
           (graph.operand(value, 0) == parameter || graph.operand(value, 0) == narrow_next);
  };
  const std::optional<std::int64_t> step = graph.integer_of(graph.operand(narrow_next, 1));
  if (!step || std::ranges::none_of(code, is_extension)) return Value::none;

  const Value start = evolution.out.convert(extend, pointer, evolution.start_of(parameter));
  const auto [wide, next] = evolution.add_counter(start, graph.integer(pointer, *step));
  for (const Value value : code) {
    if (is_extension(value)) graph.replace(value, graph.operand(value, 0) == narrow_next ? next : wide);
  }
  const Type narrow = graph.type_of(parameter);
  const Value truncated =
      graph.add({.op = Op::trunc, .type = narrow, .source = pointer, .in = {index(wide)}});
  graph[evolution.loop.header].code.insert(graph[evolution.loop.header].code.begin(), truncated);
  graph.replace(parameter, truncated);
  graph[narrow_next] = {.op = Op::trunc, .type = narrow, .source = pointer, .in = {index(next)}};
  return next;
}

bool widen_counters(Evolution& evolution, const Values& code, Type pointer) {
  Graph& graph = evolution.out.graph;
  bool has_changed = false;
  if (const std::optional<Counter>& counter = evolution.counter; counter && counter->exact_under) {
    const Op extend = *counter->exact_under;
    const Value next = widen(evolution, counter->parameter, extend, code, pointer);
    has_changed = next != Value::none;
    if (has_changed)
      set_test(evolution, counter->op, next, evolution.out.convert(extend, pointer, counter->limit));
  }
  for (const Value parameter : Values(graph[evolution.loop.header].parameters)) {
    const Node next = graph[evolution.next_of(parameter)];
    if (next.is_exact() && next.operand(0) == parameter)
      has_changed |= widen(evolution, parameter, Op::sext, code, pointer) != Value::none;
  }
  return has_changed;
}

bool count_multiples(Evolution& evolution, const Values& code) {
  Graph& graph = evolution.out.graph;
  std::vector<std::pair<Value, Terms>> multiples;
  for (const Value value : code) {
    if (!graph.is(value, Op::mul) || multiples.size() == added_counter_limit) continue;
    if (Terms terms = evolution.terms_of(value); terms.size() == 2)
      multiples.emplace_back(value, std::move(terms));
  }
  for (const auto& [value, terms] : multiples)
    graph.replace(value, evolution.add_counter(terms[0], terms[1]).first);
  return !multiples.empty();
}

/// Another counter takes over the test, if it cannot come round to its last value early.
bool drop_counter(Evolution& evolution, const Uses& uses) {
  Graph& graph = evolution.out.graph;
  if (!evolution.counter) return false;
  const Counter& counter = *evolution.counter;
  if (uses.counts[counter.parameter] + uses.counts[counter.next] != 3 || is_inclusive(counter.op))
    return false;
  const Values& arguments = graph[evolution.back.from].edges[evolution.back.number].arguments;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const Value parameter = graph[evolution.loop.header].parameters[position];
    const Terms terms = evolution.terms_of(parameter);
    const std::int64_t step = terms.size() == 2 ? graph.integer_of(terms[1]).value_or(0) : 0;
    if (parameter == counter.parameter || step == 0 ||
        bit_width(graph.type_of(parameter)) <
            bit_width(graph.type_of(counter.parameter)) + std::countr_zero<std::uint64_t>(step)) {
      continue;
    }
    const std::optional<Value> rounds = evolution.rounds_back();
    if (!rounds) return false;
    set_test(evolution, Op::ne, arguments[position],
             evolution.out.with(Op::add, evolution.value_in_round(terms, *rounds), step));
    return true;
  }
  return false;
}

}  // namespace

bool close_loops(Graph& graph, Context& context) {
  // Clearing may become a call of `memset`.
  const bool may_clear =
      context.options.knows_c_library && context.module.symbols[graph.source.symbol].name != "memset";
  const bool has_changed =
      change_loops(graph, [&](Evolution& evolution, const PreparedLoops& prepared, const Uses& uses) {
        return close(evolution, prepared, uses, may_clear);
      });
  if (has_changed) remove_unreachable_blocks(graph);
  return has_changed;
}

bool reduce_strength(Graph& graph, Context& context) {
  return change_loops(graph, [&](Evolution& evolution, const PreparedLoops& prepared, const Uses& uses) {
    Values all;
    Values each_round;
    for (const BlockId block : prepared.loops.blocks_of(evolution.loop)) {
      const Values& code = graph[block].code;
      all.insert(all.end(), code.begin(), code.end());
      if (prepared.flow.dominates(block, evolution.back.from))
        each_round.insert(each_round.end(), code.begin(), code.end());
    }
    // Across calls, one more value would cost a place in the frame.
    const bool calls = std::ranges::any_of(all, [&](Value value) { return graph.is(value, Op::call); });
    if (calls) return false;
    const bool has_multiples = count_multiples(evolution, each_round);
    return widen_counters(evolution, all, context.pointer()) || has_multiples ||
           drop_counter(evolution, uses);
  });
}

}  // namespace tessera::opt
