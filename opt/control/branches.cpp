#include <algorithm>

#include "opt/analysis/flow.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

constexpr unsigned hop_limit = 8;

bool drop_trivial_parameters(Graph& graph, const Flow& flow) {
  bool has_changed = false;
  for (const BlockId id : flow.order().subspan(1)) {
    Values& parameters = graph[id].parameters;
    const auto arguments_of = [&](const Incoming& edge) -> Values& {
      return graph[edge.from].edges[edge.number].arguments;
    };
    for (std::size_t position = 0; position < parameters.size(); ++position) {
      Value only = Value::none;
      const auto agrees = [&](const Incoming& edge) {
        const Value argument = graph.resolve(arguments_of(edge)[position]);
        if (only == Value::none && argument != parameters[position]) only = argument;
        return argument == only || argument == parameters[position];
      };
      if (std::ranges::all_of(flow.incoming(id), agrees)) graph.replace(parameters[position], only);
    }

    const auto is_replaced = [&](Value value) { return graph.is_replaced(value); };
    if (std::ranges::none_of(parameters, is_replaced)) continue;
    for (const Incoming& edge : flow.incoming(id)) {
      auto parameter = parameters.begin();
      std::erase_if(arguments_of(edge), [&](Value) { return is_replaced(*parameter++); });
    }
    std::erase_if(parameters, is_replaced);
    has_changed = true;
  }
  return has_changed;
}

/// A block with parameters can be skipped only if nothing but its own jump uses them.
bool skip_empty_blocks(Graph& graph, const Flow& flow) {
  IdVector<Value, std::uint32_t> use_counts(graph.value_count());
  for (const BlockId id : flow.order())
    graph.for_each_use(graph[id], [&](Value value) { ++use_counts[value]; });
  const auto can_skip = [&](BlockId id) {
    const Block& block = graph[id];
    if (block.code.size() != 1 || graph.terminator(id).op != Op::jump || block.is_pinned() ||
        block.edges[0].target == id)
      return false;
    return std::ranges::all_of(block.parameters, [&](Value parameter) {
      return use_counts[parameter] == std::ranges::count(block.edges[0].arguments, parameter);
    });
  };

  bool has_changed = false;
  for (std::size_t rank = flow.order().size(); rank-- > 0;) {
    const BlockId id = flow.order()[rank];
    std::vector<Edge>& edges = graph[id].edges;
    for (Edge& edge : edges) {
      for (unsigned hops = 0; hops < hop_limit && edge.target != id && can_skip(edge.target); ++hops) {
        const Values& parameters = graph[edge.target].parameters;
        Edge next = graph[edge.target].edges[0];
        for (Value& argument : next.arguments) {
          const auto parameter = std::ranges::find(parameters, argument);
          if (parameter != parameters.end()) argument = edge.arguments[parameter - parameters.begin()];
          ++use_counts[argument];
        }
        for (const Value argument : edge.arguments) --use_counts[argument];
        edge = std::move(next);
      }
    }
    const auto is_like_first = [&](const Edge& edge) {
      return edge.target == edges[0].target && edge.arguments == edges[0].arguments;
    };
    if (edges.size() < 2 || graph[id].is_dispatch || !std::ranges::all_of(edges, is_like_first)) continue;
    graph.set_jump(id, edges[0]);
    has_changed = true;
  }
  return has_changed;
}

void join_blocks(Graph& graph, const Flow& flow) {
  for (const BlockId id : flow.order()) {
    Block& block = graph[id];
    while (!block.is_removed() && !block.is_dispatch && graph.terminator(id).op == Op::jump) {
      const Edge edge = block.edges[0];
      if (flow.incoming(edge.target).size() != 1 || edge.target == id) break;
      Block next = std::exchange(graph[edge.target], {});
      for (std::size_t position = 0; position < next.parameters.size(); ++position)
        graph.replace(next.parameters[position], edge.arguments[position]);
      block.code.pop_back();
      block.code.insert(block.code.end(), next.code.begin(), next.code.end());
      block.edges = std::move(next.edges);
    }
  }
}

}  // namespace

bool simplify_branches(Graph& graph, Context&) {
  if (graph.blocks.size() == 1) return false;
  bool has_changed = skip_empty_blocks(graph, Flow(graph, Flow::edges_only));
  const Flow flow(graph, Flow::edges_only);
  for (unsigned round = 0; round < 4 && drop_trivial_parameters(graph, flow); ++round) has_changed = true;
  join_blocks(graph, flow);
  graph.apply_replacements();
  return has_changed;
}

}  // namespace tessera::opt
