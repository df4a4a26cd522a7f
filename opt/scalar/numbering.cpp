// One walk down the dominator tree. A value is reused if an equal one dominates it.
#include <algorithm>
#include <cstring>

#include "opt/analysis/ranges.hpp"
#include "opt/memory/history.hpp"
#include "opt/passes.hpp"
#include "opt/scalar/algebra.hpp"

namespace tessera::opt {
namespace {

constexpr std::size_t fact_search_limit = 24;
constexpr unsigned rewrite_depth_limit = 16;

/// Open addressing, from a node to the last value that had it.
class ValueTable {
 public:
  struct Entry {
    Node key{};
    Value value = Value::none;
    BlockId block = BlockId::none;
  };

  explicit ValueTable(std::size_t expected) : entries_(std::bit_ceil(expected + 16)) {}

  /// The caller fills in a new entry.
  Entry& operator[](const Node& key) {
    if (2 * count_ > entries_.size()) grow();
    for (std::size_t at = NodeHash()(key);; ++at) {
      Entry& entry = entries_[at & (entries_.size() - 1)];
      if (entry.value == Value::none) {
        ++count_;
        entry.key = key;
        return entry;
      }
      if (std::memcmp(&entry.key, &key, sizeof key) == 0) return entry;
    }
  }

 private:
  void grow() {
    count_ = 0;
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (entry.value != Value::none) (*this)[entry.key] = entry;
    }
  }

  std::vector<Entry> entries_;
  std::size_t count_ = 0;
};

class Numbering final : NodeMaker {
 public:
  Numbering(Graph& graph, const Context& context)
      : NodeMaker(graph),
        context_(context),
        flow_(graph),
        aliases_(graph, context),
        history_(graph, flow_, aliases_),
        ranges_(graph, flow_),
        table_(size_of(graph)) {}

  bool run() {
    for (const BlockId block : flow_.tree_order()) visit(block);
    graph.apply_replacements();
    return has_decided_;
  }

 private:
  struct Fact {
    BlockId block;
    Condition condition;
    bool outcome;
  };

  void visit(BlockId id) {
    block_ = id;
    history_.enter(id);
    ranges_.enter(id);
    learn_facts();
    code_.clear();
    for (const Value value : graph[id].code) {
      graph.change_operands(value, [&](Value operand) { return graph.resolve(operand); });
      const Node node = graph[value];
      const Value result = is_pure(node.op)      ? number(node, value)
                           : node.op == Op::load ? load(node, value)
                                                 : perform(node, value);
      if (result == value) continue;
      aliases_.note_rewrite(value, result);
      graph.replace(value, result);
    }
    graph[id].code.assign(code_.begin(), code_.end());
  }

  Value make(const Node& node) override { return number(node, Value::none); }

  /// `original` is a value that has the node already.
  Value number(Node node, Value original) {
    if (const Value folded = fold(node); folded != Value::none) return folded;
    order_operands(node);
    if (const Value moved = move_exact_constant(node); moved != Value::none) return moved;
    if (const Value simpler = use_ranges(node); simpler != Value::none) return simpler;
    if (depth_ < rewrite_depth_limit) {
      ++depth_;
      const Value simpler = algebra_.rewrite(node);
      --depth_;
      if (simpler != Value::none) return simpler;
    }
    if (node.op != Op::add) return reuse(node, node, original);
    Node key = node;
    key.in[2] = 0;
    const Value sum = reuse(key, node, original);
    graph[sum].in[2] &= node.in[2];
    return sum;
  }

  Value use_ranges(const Node& node) {
    if (!is_integer(node.type) || is_float(node.source)) return Value::none;
    const Value a = node.operand(0);
    if (is_comparison(node.op)) {
      const Range outcome = ranges_.result_of(node);
      return outcome.low == outcome.high ? graph.integer(node.type, outcome.low) : Value::none;
    }
    if (node.op == Op::sext || node.op == Op::zext) {
      const Node inner = graph[a];
      const Range kept = Range::of(node.source);
      if (inner.op == Op::trunc &&
          ranges_[inner.operand(0)].lies_in(node.op == Op::sext ? kept : Range{0, 2 * kept.high + 1})) {
        return resize(node.type, inner.operand(0), node.op == Op::sext);
      }
      // A counter keeps its `sext`, by which it is widened.
      const bool is_computed = is_pure(inner.op) && context_.options.prefers_zero_extension;
      return node.op == Op::sext && is_computed && ranges_[a].is_natural() ? convert(Op::zext, node.type, a)
                                                                           : Value::none;
    }
    if ((node.op != Op::div && node.op != Op::rem) || !ranges_[a].is_natural() ||
        !ranges_[node.operand(1)].is_natural()) {
      return Value::none;
    }
    return binary(node.op == Op::div ? Op::udiv : Op::urem, a, node.operand(1));
  }

  /// Outward, where an address can take it.
  Value move_exact_constant(const Node& node) {
    if (node.op != Op::sext && !node.is_exact()) return Value::none;
    const Node inner = graph[node.operand(0)];
    const std::optional<std::int64_t> number =
        inner.is_exact() ? graph.integer_of(inner.operand(1)) : std::nullopt;
    if (!number) return Value::none;
    if (node.op == Op::sext) return with(Op::add, convert(Op::sext, node.type, inner.operand(0)), *number);
    const std::optional<std::int64_t> outer = graph.integer_of(node.operand(1));
    const unsigned half = bit_width(node.type) - 1;
    if (!outer || !fits_signed(*number, half) || !fits_signed(*outer, half)) return Value::none;
    Node sum = inner;
    sum.in[1] = index(graph.integer(node.type, *number + *outer));
    return make(sum);
  }

  Value reuse(const Node& key, const Node& node, Value original) {
    ValueTable::Entry& entry = table_[key];
    if (entry.value != Value::none && flow_.dominates(entry.block, block_)) return entry.value;
    entry.block = block_;
    entry.value = original == Value::none ? graph.add(node) : original;
    graph[entry.value] = node;
    if (is_pure(node.op)) ranges_.define(entry.value);
    return code_.emplace_back(entry.value);
  }

  Value fold(const Node& node) {
    if (node.op == Op::select) {
      const std::optional<bool> holds = decide(node.operand(0));
      return holds ? node.operand(*holds ? 1 : 2) : Value::none;
    }
    return fold_constants(node);
  }

  /// Floats keep their order, which decides between two NaNs.
  void order_operands(Node& node) const {
    const std::optional<Op> other = swapped(node.op);
    if (!other || is_float(graph.type_of(node.operand(0)))) return;
    if (!graph.is(node.operand(0), Op::constant)) return;
    node.op = *other;
    std::swap(node.in[0], node.in[1]);
  }

  // Memory

  Value load(const Node& node, Value value) {
    if (node.access.is_volatile) return code_.emplace_back(value);
    const Area area = aliases_.area_of(node);
    if (const Value known = read_constant(area, node.type); known != Value::none) return known;
    const History::Moment moment = history_.last_change(area);
    if (const Value write = history_.write_at(moment); write != Value::none) {
      if (const Value known = forward(graph[write], area, node.type); known != Value::none) return known;
    }
    Node key = node;
    key.in[1] = moment;
    return reuse(key, node, value);
  }

  Value forward(Node write, const Area& area, Type type) {
    if (!writes_area(write.op) || write.access.is_volatile || !aliases_.area_of(write).covers(area))
      return Value::none;
    if (write.op == Op::zero_memory) return graph.constant(type, {});
    if (write.op != Op::store) return Value::none;
    const Value stored = write.operand(1);
    if (write.source == type) return stored;
    if (accepts(Op::bitcast, type, write.source)) return convert(Op::bitcast, type, stored);
    if (is_float(type) || is_float(write.source)) return Value::none;
    const std::int64_t before = area.offset - aliases_.area_of(write).offset;
    const std::int64_t below =
        context_.module.layout.big_endian ? byte_width(write.source) - area.size - before : before;
    return resize(type, with(Op::shr, stored, 8 * below));
  }

  Value read_constant(const Area& area, Type type) {
    const ir::Data* const data = aliases_.constant_data(area);
    if (data == nullptr || !aliases_.is_readable(area)) return Value::none;
    const std::uint64_t pointer_size = byte_width(context_.pointer());
    const auto address = std::ranges::partition_point(data->addresses, [&](const ir::DataAddress& each) {
      return each.offset + pointer_size <= std::uint64_t(area.offset);
    });
    if (address != data->addresses.end() && address->offset < area.offset + area.size) {
      if (address->offset != std::uint64_t(area.offset) || type != context_.pointer()) return Value::none;
      if (context_.module.symbols[address->symbol].kind == ir::SymbolKind::label) return Value::none;
      return with(Op::add, graph.add({.op = Op::symbol, .type = type, .in = {0, index(address->symbol)}}),
                  address->addend);
    }
    std::array<char, sizeof(ir::Bits)> bytes{};
    if (std::uint64_t(area.offset) < data->bytes.size())
      data->bytes.copy(bytes.data(), area.size, area.offset);
    return graph.constant(type, ir::read_scalar(context_.module.layout, type, bytes.data()));
  }

  // Control

  Value perform(const Node& node, Value value) {
    if (node.op == Op::call && effects_of(node, graph, context_) == Effects::none)
      return reuse({.op = Op::call, .type = node.type, .in = {node.in[0]}}, node, value);
    if (aliases_.writes(node)) history_.record(value);
    if (node.op == Op::branch || node.op == Op::multiway) simplify_choice(value);
    return code_.emplace_back(value);
  }

  void simplify_choice(Value value) {
    if (graph.is(value, Op::branch) && !is_comparison(graph[graph.operand(value, 0)].op)) {
      const Value test = with(Op::ne, graph.operand(value, 0), 0);
      graph[value].in[0] = index(test);
    }
    const Node node = graph[value];
    std::optional<std::int64_t> known = graph.integer_of(node.operand(0));
    if (node.op == Op::branch) known = decide(node.operand(0));
    if (!known) return;
    graph.set_jump(block_, graph[block_].edges[edge_taken(graph, node, *known)]);
    has_decided_ = true;
  }

  void learn_facts() {
    while (!facts_.empty() && !flow_.dominates(facts_.back().block, block_)) facts_.pop_back();
    if (flow_.incoming(block_).size() != 1) return;
    const Incoming edge = flow_.incoming(block_)[0];
    const Node& last = graph.terminator(edge.from);
    if (last.op != Op::branch) return;
    facts_.push_back({block_, Condition::of(graph, last.operand(0)), edge.number == 0});
    ranges_.learn(facts_.back().condition, facts_.back().outcome);
  }

  std::optional<bool> decide(Value condition) const {
    if (const auto number = graph.integer_of(condition)) return *number != 0;
    const Condition asked = Condition::of(graph, condition);
    for (const Fact& fact : std::span(facts_).last(std::min(facts_.size(), fact_search_limit))) {
      if (const auto holds = implied(fact.condition, fact.outcome, asked)) return holds;
    }
    return std::nullopt;
  }

  const Context& context_;
  Flow flow_;
  Aliases aliases_;
  History history_;
  Ranges ranges_;
  ValueTable table_;
  Algebra algebra_{*this};
  std::vector<Fact> facts_;
  BlockId block_ = Graph::entry;
  Values code_;
  unsigned depth_ = 0;
  bool has_decided_ = false;
};

}  // namespace

bool number_values(Graph& graph, Context& context) {
  return Numbering(graph, context).run();
}

}  // namespace tessera::opt
