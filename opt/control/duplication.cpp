// Copies blocks for single edges. What a copied block defines for later ones goes through variables, of which
// the next `build_ssa` makes parameters.
#include <algorithm>

#include "opt/analysis/conditions.hpp"
#include "opt/analysis/loops.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

struct Copy {
  Incoming edge;
  BlockId block;
  std::optional<std::size_t> exit{};  ///< The edge that the copy is known to take.
};

class Duplicator {
 public:
  explicit Duplicator(Graph& graph)
      : graph_(graph), homes_(find_homes(graph)), variables_(graph.value_count(), ir::VariableId::none) {}

  void run(std::span<const Copy> copies, const Flow& flow) {
    IdVector<BlockId, std::uint8_t> is_copied(graph_.blocks.size());
    for (const Copy& copy : copies) is_copied[copy.block] = 1;
    for (const BlockId block : flow.order()) read_from_variables(block, is_copied);
    for (const BlockId block : flow.order()) {
      if (is_copied[block] != 0) write_to_variables(block);
    }
    // Going backward, the copy of a block inherits its edges to later copies.
    for (auto copy = copies.rbegin(); copy != copies.rend(); ++copy) {
      const BlockId added = duplicate(*copy);
      graph_[copy->edge.from].edges[copy->edge.number].target = added;
    }
  }

 private:
  void read_from_variables(BlockId id, const IdVector<BlockId, std::uint8_t>& is_copied) {
    Values code;
    const auto read = [&](Value value) {
      if (homes_[value] == id || is_copied[homes_[value]] == 0) return value;
      ir::VariableId& variable = variables_[value];
      if (variable == ir::VariableId::none) variable = graph_.source.variables.add(graph_.type_of(value));
      return code.emplace_back(
          graph_.add({.op = Op::get, .type = graph_.type_of(value), .in = {0, index(variable)}}));
    };
    // They all go first, where they cannot part a call from its results.
    for (const Value value : graph_[id].code) graph_.change_operands(value, read);
    for (Edge& edge : graph_[id].edges) std::ranges::transform(edge.arguments, edge.arguments.begin(), read);
    graph_[id].code.insert(graph_[id].code.begin(), code.begin(), code.end());
  }

  void write_to_variables(BlockId id) {
    for (const Values& values : {graph_[id].parameters, graph_[id].code}) {
      for (const Value value : values) {
        if (index(value) >= variables_.size() || variables_[value] == ir::VariableId::none) continue;
        graph_.insert_at_end(id, graph_.add({.op = Op::set,
                                             .source = graph_.type_of(value),
                                             .in = {index(value), index(variables_[value])}}));
      }
    }
  }

  BlockId duplicate(const Copy& copy) {
    Block block = graph_[copy.block];
    std::unordered_map<Value, Value> renamed;
    const auto rename = [&](Value value) {
      const auto found = renamed.find(value);
      return found == renamed.end() ? value : found->second;
    };
    for (Values* values : {&block.parameters, &block.code}) {
      for (Value& value : *values) {
        const Value original = std::exchange(value, graph_.clone(value));
        graph_.change_operands(renamed[original] = value, rename);
      }
    }
    for (Edge& edge : block.edges) std::ranges::transform(edge.arguments, edge.arguments.begin(), rename);
    const BlockId id = graph_.blocks.add(std::move(block));
    if (copy.exit) graph_.set_jump(id, graph_[id].edges[*copy.exit]);
    return id;
  }

  Graph& graph_;
  IdVector<Value, BlockId> homes_;
  IdVector<Value, ir::VariableId> variables_;
};

bool ends_in_choice(const Graph& graph, BlockId block) {
  return !graph[block].is_pinned() &&
         (graph.terminator(block).op == Op::branch || graph.terminator(block).op == Op::multiway);
}

/// Tells where a block leads when it is entered by one edge.
class Predictor {
 public:
  Predictor(const Graph& graph, const Flow& flow, BlockId block, const Incoming& edge)
      : graph_(graph), flow_(flow), block_(graph[block]), edge_(edge) {}

  std::optional<std::size_t> exit() const {
    const Node& last = graph_[block_.code.back()];
    const Value tested = entering(last.operand(0));
    if (const auto value = evaluate(last.operand(0), 3)) return edge_taken(graph_, last, *value);
    if (last.op != Op::branch) return std::nullopt;

    Condition asked = Condition::of(graph_, tested);
    if (tested == last.operand(0)) {
      // What the block itself computes may differ from what an earlier round of a loop tested.
      if (is_own(asked.left) || is_own(asked.right)) return std::nullopt;
      asked.left = entering(asked.left);
      asked.right = entering(asked.right);
    }
    Incoming way = edge_;
    for (unsigned steps = 0; steps < 4; ++steps) {
      if (const Node& earlier = graph_.terminator(way.from); earlier.op == Op::branch) {
        if (const auto holds = implied(Condition::of(graph_, earlier.operand(0)), way.number == 0, asked))
          return *holds ? 0 : 1;
      }
      if (flow_.incoming(way.from).size() != 1) break;
      way = flow_.incoming(way.from)[0];
    }
    return std::nullopt;
  }

 private:
  bool is_own(Value value) const { return std::ranges::count(block_.code, value) > 0; }

  Value entering(Value value) const {
    const auto parameter = std::ranges::find(block_.parameters, value);
    if (parameter == block_.parameters.end()) return value;
    return graph_[edge_.from].edges[edge_.number].arguments[parameter - block_.parameters.begin()];
  }

  std::optional<std::int64_t> evaluate(Value value, unsigned depth) const {
    if (const auto number = graph_.integer_of(entering(value))) return number;
    const Node& node = graph_[value];
    const unsigned count = info(node.op).operand_count;
    if (depth == 0 || !is_pure(node.op) || count == 0 || count > 2 || !is_integer(node.type) ||
        !is_own(value))
      return std::nullopt;
    const auto a = evaluate(node.operand(0), depth - 1);
    const auto b = a && count == 2 ? evaluate(node.operand(1), depth - 1) : a;
    if (!b) return std::nullopt;
    const Type source = graph_.type_of(node.operand(0));
    const auto result =
        ir::evaluate(node.op, node.type, source, ir::integer_bits(source, *a), ir::integer_bits(source, *b));
    return result ? std::optional<std::int64_t>(result->low) : std::nullopt;
  }

  const Graph& graph_;
  const Flow& flow_;
  const Block& block_;
  Incoming edge_;
};

}  // namespace

bool thread_jumps(Graph& graph, Context& context) {
  const std::size_t size_limit = context.options.level == Level::small ? 3 : 8;
  const Flow flow(graph);
  std::vector<Copy> copies;
  for (const BlockId block : flow.order()) {
    const std::span<const Incoming> incoming = flow.incoming(block);
    if (incoming.size() < 2 || !ends_in_choice(graph, block) || graph[block].code.size() > size_limit)
      continue;
    // Going past a loop's header would give the loop a second entry.
    if (flow.rank(incoming.back().from) >= flow.rank(block)) continue;
    for (const Incoming& edge : incoming) {
      if (const auto exit = Predictor(graph, flow, block, edge).exit()) copies.push_back({edge, block, exit});
    }
  }
  if (!copies.empty()) Duplicator(graph).run(copies, flow);
  return !copies.empty();
}

bool rotate_loops(Graph& graph, Context& context) {
  const std::size_t size_limit = context.options.level == Level::small ? 3 : 16;
  const Flow flow(graph);
  if (!flow.has_cycles()) return false;
  const Loops loops(graph, flow);
  std::vector<Copy> copies;
  for (const Loop& loop : loops.all()) {
    const auto is_exit = [&](const Edge& edge) { return !loops.contains(loop, edge.target); };
    const auto can_leave = [&](BlockId block) { return std::ranges::any_of(graph[block].edges, is_exit); };
    const Block& header = graph[loop.header];
    const std::span<const Incoming> incoming = flow.incoming(loop.header);
    if (graph.terminator(loop.header).op != Op::branch || header.code.size() > size_limit ||
        !can_leave(loop.header))
      continue;
    if (!loops.contains(loop, incoming[1].from) ||
        std::ranges::all_of(incoming.subspan(1), can_leave, &Incoming::from))
      continue;
    copies.push_back({incoming[0], loop.header});
  }
  std::ranges::reverse(copies);
  if (!copies.empty()) Duplicator(graph).run(copies, flow);
  return !copies.empty();
}

}  // namespace tessera::opt
