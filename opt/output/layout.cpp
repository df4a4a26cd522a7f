#include "opt/output/layout.hpp"

#include <queue>
#include <tuple>

namespace tessera::opt {

std::vector<BlockId> lay_out(const Graph& graph, const Flow& flow, const Loops& loops,
                             const Profile& profile) {
  const auto holds_up = [&](BlockId from, BlockId to) {
    return flow.rank(from) < flow.rank(to) && profile.is_cold[from] <= profile.is_cold[to];
  };
  IdVector<BlockId, std::uint32_t> waiting(graph.blocks.size());
  for (const BlockId block : flow.order()) {
    for (const Edge& edge : graph[block].edges) waiting[edge.target] += holds_up(block, edge.target) ? 1 : 0;
  }

  // Of the blocks that wait for nothing: a warm one, in the innermost loop that is still open, that was freed
  // last.
  using Key = std::tuple<bool, std::uint32_t, std::size_t, bool, std::uint32_t>;
  std::priority_queue<Key> ready;
  std::vector<BlockId> order;
  order.reserve(flow.order().size());
  for (ready.emplace(true, 0, 0, true, ~0U); !ready.empty();) {
    const BlockId block = flow.order()[~std::get<4>(ready.top())];
    ready.pop();
    order.push_back(block);
    const std::vector<Edge>& edges = graph[block].edges;
    for (const Edge& edge : edges) {
      const BlockId next = edge.target;
      if (!holds_up(block, next) || --waiting[next] != 0) continue;
      const bool is_likelier = (&edge == edges.data()) == (profile.odds[block] >= 0.5F);
      ready.emplace(profile.is_cold[next] == 0, loops.depth(next) - (loops.is_header(next) ? 1 : 0),
                    order.size(), is_likelier, ~flow.rank(next));
    }
  }
  return order;
}

}  // namespace tessera::opt
