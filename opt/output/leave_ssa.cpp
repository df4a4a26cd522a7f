#include <algorithm>

#include "opt/output/coalescing.hpp"
#include "opt/output/layout.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

using ir::VariableId;

class Exporter {
 public:
  explicit Exporter(Graph& graph)
      : graph_(graph),
        flow_(graph),
        loops_(graph, flow_),
        profile_(graph, flow_, loops_),
        variables_(coalesce(graph, flow_, profile_.frequencies)),
        values_(graph.value_count()),
        slots_(graph.source.slots.size(), ir::SlotId::none) {}

  ir::Function run() {
    const ir::Function& source = graph_.source;
    out_.symbol = source.symbol;
    out_.signature = source.signature;
    out_.variables = source.variables;
    out_.wide_constants = source.wide_constants;
    out_.blocks.resize(graph_.blocks.size());
    // The function itself stays where its first position says.
    if (!source.positions.empty()) out_.positions.push_back({Value{0}, source.positions.front().position});

    std::vector<BlockId> order = lay_out(graph_, flow_, loops_, profile_);
    for (std::uint32_t number = 0; number < graph_.blocks.size(); ++number) {
      if (!graph_[BlockId{number}].is_removed() && !flow_.reaches(BlockId{number}))
        order.push_back(BlockId{number});
    }
    std::erase_if(order, [&](BlockId block) { return graph_[block].is_dispatch; });
    for (std::size_t position = 0; position < order.size(); ++position)
      write_block(order[position], position + 1 < order.size() ? order[position + 1] : BlockId::none);
    for (const Detour& detour : detours_) write_detour(detour);
    return std::move(out_);
  }

 private:
  struct Move {
    VariableId to;
    Value from;
  };

  /// A block for the moves of an edge that leaves a choice.
  struct Detour {
    BlockId block;
    const Edge* edge;
    float frequency;
  };

  void start(BlockId id, float frequency, ir::SymbolId symbol = ir::SymbolId::none) {
    out_.order.push_back(id);
    out_.blocks[id] = {static_cast<std::uint32_t>(out_.nodes.size()), 0, symbol, frequency};
  }

  void finish(const Node& terminator) {
    out_.nodes.add(terminator);
    out_.blocks[out_.order.back()].end = out_.nodes.size();
  }

  void write_block(BlockId id, BlockId next) {
    const Block& block = graph_[id];
    start(id, profile_.frequencies[id], block.symbol);
    if (id == Graph::entry) {
      for (const Value parameter : block.parameters) values_[parameter] = out_.nodes.add(graph_[parameter]);
      for (const Value parameter : block.parameters) keep(parameter);
    }
    std::size_t kept = 0;
    for (std::size_t position = 0; position + 1 < block.code.size(); ++position) {
      write_node(block.code[position]);
      if (graph_.is(block.code[position + 1], Op::result)) continue;
      for (; kept <= position; ++kept) keep(block.code[kept]);
    }
    write_terminator(id, next);
  }

  void write_node(Value value) {
    mark_position(value);
    if (graph_.is(value, Op::copy)) {
      variables_[value] = out_.variables.add(graph_.type_of(value));
      values_[value] = read(graph_.operand(value, 0));
    } else {
      values_[value] = out_.nodes.add(with_operands(graph_[value]));
    }
  }

  Node with_operands(Node node) {
    for (unsigned position = 0; position < info(node.op).operand_count; ++position)
      node.in[position] = index(read(node.operand(position)));
    if (node.op != Op::call && node.op != Op::ret) return node;
    if (node.op == Op::call) out_.lists.push_back(static_cast<Value>(graph_.source.signature_of(node)));
    for (const Value item : graph_.list(node)) out_.lists.push_back(read(item));
    node.in[1] = out_.lists.size() - node.list_size();
    return node;
  }

  Value read(Value value) {
    Node node = graph_[value];
    if (variables_[value] != VariableId::none)
      return out_.nodes.add({.op = Op::get, .type = node.type, .in = {0, index(variables_[value])}});
    if (node.op == Op::slot) {
      ir::SlotId& slot = slots_[node.slot()];
      if (slot == ir::SlotId::none) slot = out_.slots.add(graph_.source.slots[node.slot()]);
      node.in[1] = index(slot);
    }
    return is_floating(node.op) ? out_.nodes.add(node) : values_[value];
  }

  void set(VariableId variable, Value written) {
    out_.nodes.add(
        {.op = Op::set, .source = out_.variables[variable], .in = {index(written), index(variable)}});
  }

  void keep(Value value) {
    if (variables_[value] != VariableId::none) set(variables_[value], values_[value]);
  }

  void mark_position(Value value) {
    if (graph_.positions.empty() || graph_.positions[value].line == 0) return;
    if (!out_.positions.empty() && out_.positions.back().first == out_.nodes.next_id())
      out_.positions.pop_back();
    if (out_.positions.empty() || out_.positions.back().position != graph_.positions[value])
      out_.positions.push_back({out_.nodes.next_id(), graph_.positions[value]});
  }

  std::vector<Move> moves_of(const Edge& edge) const {
    std::vector<Move> moves;
    for (std::size_t position = 0; position < edge.arguments.size(); ++position) {
      const VariableId to = variables_[graph_[edge.target].parameters[position]];
      if (variables_[edge.arguments[position]] != to) moves.push_back({to, edge.arguments[position]});
    }
    return moves;
  }

  /// All are read before any is written. In a good order, the back end needs no temporary for that.
  void write_moves(const Edge& edge) {
    constexpr std::size_t sorting_limit = 24;
    std::vector<Move> moves = moves_of(edge);
    for (auto done = moves.begin(); moves.size() <= sorting_limit && done != moves.end(); ++done) {
      const auto is_free = [&](const Move& move) {
        return std::none_of(done, moves.end(),
                            [&](const Move& other) { return variables_[other.from] == move.to; });
      };
      if (const auto free = std::find_if(done, moves.end(), is_free); free != moves.end())
        std::iter_swap(done, free);
    }
    for (Move& move : moves) move.from = read(move.from);
    for (const Move& move : moves) set(move.to, move.from);
  }

  void write_terminator(BlockId id, BlockId next) {
    const Block& block = graph_[id];
    mark_position(block.code.back());
    Node last = with_operands(graph_.terminator(id));
    if (last.op == Op::jump || last.op == Op::jump_indirect) write_moves(block.edges[0]);
    if (last.op == Op::jump) last.in[0] = index(block.edges[0].target);
    if (last.op != Op::branch && last.op != Op::multiway) return finish(last);

    // A detour that is taken often, or that leads to the next block anyway, follows at once.
    std::vector<BlockId> targets;
    std::vector<Detour> near;
    for (const Edge& edge : block.edges) {
      targets.push_back(edge.target);
      if (moves_of(edge).empty()) continue;
      const float odds = last.op == Op::multiway       ? 1.0F / block.edges.size()
                         : &edge == block.edges.data() ? profile_.odds[id]
                                                       : 1 - profile_.odds[id];
      targets.back() = out_.blocks.add({});
      const Detour detour{targets.back(), &edge, odds * profile_.frequencies[id]};
      if (edge.target == next) {
        near.push_back(detour);
      } else if (odds > 0.6F) {
        near.insert(near.begin(), detour);
      } else {
        detours_.push_back(detour);
      }
    }
    if (last.op == Op::branch) {
      last.in = {last.in[0], index(targets[0]), index(targets[1])};
    } else {
      out_.cases.push_back({0, 0, targets[0]});
      for (const ir::Case& item : graph_.source.cases_of(last))
        out_.cases.push_back({item.low, item.high, targets[index(item.target)]});
      last.in[1] = out_.cases.size() - last.list_size();
    }
    finish(last);
    for (const Detour& detour : near) write_detour(detour);
  }

  void write_detour(const Detour& detour) {
    start(detour.block, detour.frequency);
    write_moves(*detour.edge);
    finish({.op = Op::jump, .in = {index(detour.edge->target)}});
  }

  Graph& graph_;
  Flow flow_;
  Loops loops_;
  Profile profile_;
  IdVector<Value, VariableId> variables_;
  IdVector<Value, Value> values_;
  IdVector<ir::SlotId, ir::SlotId> slots_;
  std::vector<Detour> detours_;
  ir::Function out_;
};

}  // namespace

ir::Function leave_ssa(Graph graph) {
  return Exporter(graph).run();
}

}  // namespace tessera::opt
