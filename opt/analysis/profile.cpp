// Guesses how often blocks run, from hints, loops and the look of conditions.
#include <algorithm>

#include "opt/analysis/loops.hpp"

namespace tessera::opt {
namespace {

constexpr float rounds_per_loop = 10;
constexpr float cold_odds = 0.002F;
constexpr float exit_odds = 0.08F;
constexpr float least_frequency = 1e-6F;
constexpr float greatest_frequency = 1e9F;

bool holds(const Graph& graph, BlockId block, Op op) {
  return std::ranges::any_of(graph[block].code, [&](Value value) { return graph.is(value, op); });
}

/// Two guesses, taken as independent evidence.
float combined(float a, float b) {
  return a * b / (a * b + (1 - a) * (1 - b));
}

float odds_of_condition(const Graph& graph, Value condition) {
  const Node& test = graph[condition];
  if (!is_comparison(test.op)) return 0.5F;
  const std::optional<std::int64_t> limit = graph.integer_of(test.operand(1));
  // A test against 0 is as often one of a flag as one of a pointer.
  const float equal = limit != 0 ? 0.33F : test.source == Type::i64 ? 0.35F : 0.5F;
  switch (test.op) {
    case Op::eq: return equal;
    case Op::ne: return 1 - equal;
    case Op::lt:
    case Op::le: return limit == 0 ? 0.35F : 0.5F;
    case Op::gt:
    case Op::ge: return limit == 0 ? 0.65F : 0.5F;
    default: return 0.5F;
  }
}

}  // namespace

Profile::Profile(const Graph& graph, const Flow& flow, const Loops& loops)
    : frequencies(graph.blocks.size()), is_cold(graph.blocks.size()), odds(graph.blocks.size(), 1) {
  const std::span<const BlockId> order = flow.order();
  // What can only end in a trap is cold, and so is what only cold blocks lead to.
  IdVector<BlockId, std::uint8_t> is_doomed(graph.blocks.size());
  for (std::size_t rank = order.size(); rank-- > 1;) {
    const std::vector<Edge>& edges = graph[order[rank]].edges;
    is_doomed[order[rank]] =
        edges.empty() ? graph.terminator(order[rank]).op == Op::trap
                      : std::ranges::all_of(edges, [&](const Edge& edge) { return is_doomed[edge.target]; });
  }
  for (const BlockId block : order.subspan(1)) {
    const auto warms = [&](const Incoming& edge) {
      return flow.rank(edge.from) < flow.rank(block) && is_cold[edge.from] == 0;
    };
    is_cold[block] = is_doomed[block] != 0 || holds(graph, block, Op::cold) ||
                     std::ranges::none_of(flow.incoming(block), warms);
  }

  const auto odds_of_branch = [&](BlockId block) {
    const BlockId yes = graph[block].edges[0].target;
    const BlockId no = graph[block].edges[1].target;
    if (is_cold[yes] != is_cold[no]) return is_cold[yes] != 0 ? cold_odds : 1 - cold_odds;
    if (const LoopId loop = loops.around(block); loop != LoopId::none) {
      const bool stays = loops.contains(loops[loop], yes);
      if (stays != loops.contains(loops[loop], no)) return stays ? 1 - exit_odds : exit_odds;
    }
    const auto calls = [&](BlockId arm) {
      return flow.incoming(arm).size() == 1 && holds(graph, arm, Op::call);
    };
    const float by_calls = calls(yes) == calls(no) ? 0.5F : calls(yes) ? 0.33F : 0.67F;
    return combined(odds_of_condition(graph, graph.terminator(block).operand(0)), by_calls);
  };

  frequencies[Graph::entry] = 1;
  for (const BlockId block : order) {
    float& frequency = frequencies[block];
    // The exits of a loop must not add up to more than what entered it.
    if (block != Graph::entry && loops.depth(flow.dominator(block)) >= loops.depth(block) &&
        !loops.is_header(block)) {
      const LoopId left = loops.around(flow.dominator(block));
      float limit = frequencies[flow.dominator(block)];
      if (left != LoopId::none && !loops.contains(loops[left], block))
        limit = frequencies[loops[left].header] / rounds_per_loop;
      frequency = std::min(frequency, limit);
    }
    if (loops.is_header(block)) frequency *= rounds_per_loop;
    frequency = std::clamp(frequency, least_frequency, greatest_frequency);

    const std::vector<Edge>& edges = graph[block].edges;
    const bool is_branch = graph.terminator(block).op == Op::branch;
    if (is_branch) odds[block] = odds_of_branch(block);
    for (const Edge& edge : edges) {
      if (flow.rank(edge.target) <= flow.rank(block)) continue;
      const float even =
          is_cold[edge.target] > is_cold[block] ? cold_odds / edges.size() : 1.0F / edges.size();
      frequencies[edge.target] += frequency * (!is_branch              ? even
                                               : &edge == edges.data() ? odds[block]
                                                                       : 1 - odds[block]);
    }
  }
}

}  // namespace tessera::opt
