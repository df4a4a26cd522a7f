// Parameters go to the iterated dominance frontier of a variable's definitions, where the variable is live.
#include <algorithm>

#include "opt/analysis/flow.hpp"
#include "opt/passes.hpp"
#include "support/step_budget.hpp"

namespace tessera::opt {
namespace {

using ir::VariableId;

constexpr std::int64_t shared_steps = 1'000'000;
constexpr std::int64_t steps_per_access = 8;

class SsaBuilder {
 public:
  explicit SsaBuilder(Graph& graph)
      : graph_(graph),
        flow_(graph),
        variables_(graph.source.variables.size()),
        blocks_(graph.blocks.size()) {}

  void run() {
    find_accesses();
    find_frontiers();
    for (std::uint32_t number = 0; number < variables_.size(); ++number) place_parameters(VariableId{number});
    rename();
    graph_.apply_replacements();
    graph_.source.variables.clear();
  }

 private:
  struct Variable {
    std::vector<BlockId> defining;
    std::vector<BlockId> reading;  ///< Those that read it before they set it.
    Value current = Value::none;
  };

  struct BlockFacts {
    std::vector<BlockId> frontier;
    std::vector<VariableId> added;  ///< Those of its last parameters.
    // The last variable for which each holds
    VariableId defines = VariableId::none;
    VariableId is_live = VariableId::none;
    VariableId has_parameter = VariableId::none;
  };

  void find_accesses() {
    for (const BlockId block : flow_.order()) {
      const auto ends_here = [&](const std::vector<BlockId>& list) {
        return !list.empty() && list.back() == block;
      };
      for (const Value value : graph_[block].code) {
        const Node& node = graph_[value];
        if (node.op != Op::get && node.op != Op::set) continue;
        Variable& variable = variables_[node.variable()];
        std::vector<BlockId>& list = node.op == Op::set ? variable.defining : variable.reading;
        if (!ends_here(variable.defining) && !ends_here(list)) list.push_back(block);
      }
    }
  }

  void find_frontiers() {
    for (const BlockId block : flow_.order()) {
      if (flow_.incoming(block).size() < 2) continue;
      for (const Incoming& edge : flow_.incoming(block)) {
        for (BlockId runner = edge.from; runner != flow_.dominator(block); runner = flow_.dominator(runner)) {
          std::vector<BlockId>& frontier = blocks_[runner].frontier;
          if (!frontier.empty() && frontier.back() == block) break;
          frontier.push_back(block);
        }
      }
    }
  }

  void place_parameters(VariableId id) {
    Variable& variable = variables_[id];
    if (variable.defining.empty() || variable.reading.empty()) return;
    const auto follows_first = [&, first = variable.defining[0]](BlockId block) {
      return block != first && flow_.dominates(first, block);
    };
    const bool starts_at_first = std::ranges::all_of(variable.reading, follows_first);
    if (starts_at_first && variable.defining.size() == 1) return;

    for (const BlockId block : variable.defining) blocks_[block].defines = id;
    const bool is_liveness_known = find_liveness(id);
    const auto may_be_live = [&](BlockId block) {
      return is_liveness_known ? blocks_[block].is_live == id : !starts_at_first || follows_first(block);
    };

    for (std::vector<BlockId>& open = variable.defining; !open.empty();) {
      const BlockId block = open.back();
      open.pop_back();
      for (const BlockId join : blocks_[block].frontier) {
        BlockFacts& facts = blocks_[join];
        if (!may_be_live(join) || std::exchange(facts.has_parameter, id) == id) continue;
        facts.added.push_back(id);
        graph_.add_parameter(join, graph_.source.variables[id]);
        if (facts.defines != id) open.push_back(join);
      }
    }
  }

  /// False if that takes too long.
  bool find_liveness(VariableId id) {
    std::vector<BlockId>& open = variables_[id].reading;
    budget_.start_walk(steps_per_access * open.size());
    for (const BlockId block : open) blocks_[block].is_live = id;
    while (!open.empty()) {
      const BlockId block = open.back();
      open.pop_back();
      budget_.spend(flow_.incoming(block).size());
      if (budget_.is_spent()) return false;
      for (const Incoming& edge : flow_.incoming(block)) {
        BlockFacts& before = blocks_[edge.from];
        if (before.defines != id && std::exchange(before.is_live, id) != id) open.push_back(edge.from);
      }
    }
    return true;
  }

  /// A variable that was never set may hold anything.
  Value value_of(VariableId id) {
    const Value current = variables_[id].current;
    return current != Value::none ? current : graph_.constant(graph_.source.variables[id], {});
  }

  void rename() {
    struct Change {
      BlockId block;
      VariableId variable;
      Value former;
    };
    std::vector<Change> changes;
    for (const BlockId id : flow_.tree_order()) {
      for (; !changes.empty() && !flow_.dominates(changes.back().block, id); changes.pop_back())
        variables_[changes.back().variable].current = changes.back().former;
      const auto define = [&](VariableId variable, Value value) {
        changes.push_back({id, variable, std::exchange(variables_[variable].current, value)});
      };

      Block& block = graph_[id];
      auto parameter = block.parameters.end() - blocks_[id].added.size();
      for (const VariableId variable : blocks_[id].added) define(variable, *parameter++);
      std::erase_if(block.code, [&](Value value) {
        const Node node = graph_[value];
        if (node.op == Op::get) graph_.replace(value, value_of(node.variable()));
        if (node.op == Op::set) define(node.variable(), node.operand(0));
        return node.op == Op::get || node.op == Op::set;
      });
      for (Edge& edge : block.edges) {
        for (const VariableId variable : blocks_[edge.target].added)
          edge.arguments.push_back(value_of(variable));
      }
    }
  }

  Graph& graph_;
  Flow flow_;
  IdVector<VariableId, Variable> variables_;
  IdVector<BlockId, BlockFacts> blocks_;
  StepBudget budget_{shared_steps};
};

}  // namespace

bool build_ssa(Graph& graph, Context&) {
  if (graph.source.variables.empty()) return false;
  SsaBuilder(graph).run();
  return true;
}

}  // namespace tessera::opt
