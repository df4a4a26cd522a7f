// The back end sets up a frame only on the ways that need one. A value that lives across a call gets a
// register that must be saved, so the ways without calls are given values of their own.
#include <algorithm>
#include <map>

#include "opt/analysis/loops.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

constexpr std::size_t value_limit = 10;
constexpr std::size_t entrance_limit = 3;
constexpr float least_fast_share = 0.2F;

class PathSeparator {
 public:
  explicit PathSeparator(Graph& graph) : graph_(graph), flow_(graph), is_slow_(graph.blocks.size()) {}

  void run() {
    if (!find_slow_blocks() || !find_entrances()) return;
    homes_ = find_homes(graph_);
    for (const BlockId block : flow_.order()) {
      if (is_slow_[block] == 0) continue;
      graph_.for_each_use(graph_[block], [&](Value value) {
        if (!is_floating(graph_[value].op) && is_slow_[homes_[value]] == 0) variables_.try_emplace(value);
      });
    }
    if (variables_.size() > value_limit) return;
    for (auto& [value, variable] : variables_) variable = graph_.source.variables.add(graph_.type_of(value));
    for (const BlockId block : flow_.order()) {
      if (is_slow_[block] != 0) read_variables(block);
    }
    for (const BlockId block : entrances_) write_variables(block);
  }

  static bool needs_frame(const Graph& graph, const Block& block) {
    bool needs = std::ranges::any_of(block.code, [&](Value value) {
      return graph.is(value, Op::call) && !graph[value].access.is_tail_call;
    });
    graph.for_each_use(block, [&](Value value) { needs |= graph.is(value, Op::slot); });
    return needs;
  }

 private:
  /// Those that need a frame, those that follow one, and those that lead to where a slow block leads.
  bool find_slow_blocks() {
    std::vector<BlockId> open;
    const auto add = [&](BlockId block) {
      if (std::exchange(is_slow_[block], 1) == 0) open.push_back(block);
    };
    for (const BlockId block : flow_.order()) {
      if (graph_[block].is_pinned()) return false;
      if (needs_frame(graph_, graph_[block])) add(block);
    }
    IdVector<BlockId, std::uint8_t> is_followed(is_slow_.size());
    while (!open.empty()) {
      const BlockId block = open.back();
      open.pop_back();
      for (const Edge& edge : graph_[block].edges) {
        if (std::exchange(is_followed[edge.target], 1) != 0) continue;
        add(edge.target);
        if (only_returns(edge.target)) continue;
        for (const Incoming& other : flow_.incoming(edge.target)) add(other.from);
      }
    }
    return is_slow_[Graph::entry] == 0;
  }

  bool only_returns(BlockId block) const {
    return graph_[block].code.size() == 1 && graph_.terminator(block).op == Op::ret;
  }

  bool find_entrances() {
    std::vector<BlockId> shared_returns;
    for (const BlockId block : flow_.order()) {
      const auto comes_from_fast = [&](const Incoming& edge) { return is_slow_[edge.from] == 0; };
      if (is_slow_[block] != 0 && std::ranges::any_of(flow_.incoming(block), comes_from_fast))
        (std::ranges::all_of(flow_.incoming(block), comes_from_fast) ? entrances_ : shared_returns)
            .push_back(block);
    }
    if (entrances_.empty() || entrances_.size() > entrance_limit) return false;
    const Profile profile(graph_, flow_, Loops(graph_, flow_));
    float slow_share = 0;
    for (const BlockId block : entrances_) slow_share += profile.frequencies[block];
    if (slow_share > 1 - least_fast_share) return false;
    for (const BlockId block : shared_returns) copy_return(block);
    return true;
  }

  void copy_return(BlockId block) {
    const BlockId copy = graph_.blocks.add({.code = {graph_.clone(graph_[block].code[0])}});
    for (const Value parameter : graph_[block].parameters) {
      const Value own = graph_.add_parameter(copy, graph_.type_of(parameter));
      std::ranges::replace(graph_.list(graph_.terminator(copy)), parameter, own);
    }
    for (const Incoming& edge : flow_.incoming(block)) {
      if (is_slow_[edge.from] == 0) graph_[edge.from].edges[edge.number].target = copy;
    }
  }

  void read_variables(BlockId id) {
    Values code;
    const auto read = [&](Value value) {
      const auto found = variables_.find(value);
      if (found == variables_.end()) return value;
      return code.emplace_back(
          graph_.add({.op = Op::get, .type = graph_.type_of(value), .in = {0, index(found->second)}}));
    };
    Block& block = graph_[id];
    for (const Value value : block.code) {
      graph_.change_operands(value, read);
      if (value == block.code.back()) {
        for (Edge& edge : block.edges) std::ranges::transform(edge.arguments, edge.arguments.begin(), read);
      }
      code.push_back(value);
    }
    block.code = std::move(code);
  }

  void write_variables(BlockId block) {
    for (const auto& [value, variable] : variables_) {
      if (!flow_.dominates(homes_[value], block)) continue;
      const Value set =
          graph_.add({.op = Op::set, .source = graph_.type_of(value), .in = {index(value), index(variable)}});
      graph_[block].code.insert(graph_[block].code.begin(), set);
    }
  }

  Graph& graph_;
  Flow flow_;
  IdVector<BlockId, std::uint8_t> is_slow_;
  std::vector<BlockId> entrances_;
  IdVector<Value, BlockId> homes_;
  std::map<Value, ir::VariableId> variables_;
};

}  // namespace

bool separate_fast_paths(Graph& graph, Context& context) {
  if (context.options.has_registers && !PathSeparator::needs_frame(graph, graph[Graph::entry]))
    PathSeparator(graph).run();
  return false;
}

}  // namespace tessera::opt
