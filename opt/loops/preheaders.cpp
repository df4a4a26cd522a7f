#include "opt/loops/preheaders.hpp"

#include <algorithm>

namespace tessera::opt {
namespace {

Flow with_preheaders(Graph& graph) {
  Flow flow(graph);
  const std::size_t block_count = graph.blocks.size();
  for (const BlockId header : flow.has_cycles() ? flow.order() : std::span<const BlockId>()) {
    const auto closes = [&](const Incoming& edge) { return flow.dominates(header, edge.from); };
    const std::span<const Incoming> incoming = flow.incoming(header);
    const std::size_t closing = std::ranges::count_if(incoming, closes);
    if (closing == 0 || graph[header].is_pinned()) continue;
    if (closing + 1 == incoming.size() && graph.terminator(incoming[0].from).op == Op::jump) continue;

    const BlockId preheader = graph.add_block({header});
    for (const Incoming& edge : incoming) {
      if (!closes(edge)) graph[edge.from].edges[edge.number].target = preheader;
    }
    Values& arguments = graph[preheader].edges[0].arguments;
    if (closing + 1 == incoming.size()) {
      arguments = std::exchange(graph[incoming[0].from].edges[incoming[0].number].arguments, {});
    } else {
      for (const Value parameter : graph[header].parameters)
        arguments.push_back(graph.add_parameter(preheader, graph.type_of(parameter)));
    }
  }
  return graph.blocks.size() == block_count ? std::move(flow) : Flow(graph);
}

}  // namespace

PreparedLoops::PreparedLoops(Graph& graph)
    : graph(graph), flow(with_preheaders(graph)), loops(graph, flow), homes(find_homes(graph)) {}

}  // namespace tessera::opt
