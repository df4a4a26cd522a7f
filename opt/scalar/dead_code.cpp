#include <algorithm>

#include "opt/analysis/flow.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {

bool remove_dead_code(Graph& graph, Context&) {
  const Flow flow(graph, Flow::edges_only);
  IdVector<Value, std::uint8_t> is_live(graph.value_count());
  IdVector<Value, Incoming> places(graph.value_count());  // Of a parameter: its block and its position.
  Values open;
  open.reserve(graph.value_count());
  const auto keep = [&](Value value) {
    if (std::exchange(is_live[value], 1) == 0) open.push_back(value);
  };
  for (const BlockId id : flow.order()) {
    const Block& block = graph[id];
    for (std::uint32_t position = 0; position < block.parameters.size(); ++position)
      places[block.parameters[position]] = {id, position};
    for (const Value value : block.code) {
      const Node& node = graph[value];
      if (has(node.op, ir::effect) || node.op == Op::result || node.access.is_volatile) keep(value);
    }
  }
  for (const Value parameter : graph[Graph::entry].parameters) keep(parameter);

  while (!open.empty()) {
    const Value value = open.back();
    open.pop_back();
    graph.source.for_each_operand(graph[value], keep);
    if (!graph.is(value, Op::parameter)) continue;
    for (const Incoming& edge : flow.incoming(places[value].from))
      keep(graph[edge.from].edges[edge.number].arguments[places[value].number]);
  }

  const auto is_dead = [&](Value value) { return is_live[value] == 0; };
  for (const BlockId id : flow.order()) {
    Block& block = graph[id];
    std::erase_if(block.code, is_dead);
    if (std::ranges::none_of(block.parameters, is_dead)) continue;
    for (const Incoming& edge : flow.incoming(id)) {
      auto parameter = block.parameters.begin();
      std::erase_if(graph[edge.from].edges[edge.number].arguments,
                    [&](Value) { return is_dead(*parameter++); });
    }
    std::erase_if(block.parameters, is_dead);
  }
  return false;
}

}  // namespace tessera::opt
