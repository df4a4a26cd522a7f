#include "opt/analysis/flow.hpp"

#include <algorithm>

namespace tessera::opt {

Flow::Flow(Graph& graph, Detail detail) {
  if (!graph.last_flow || !graph.last_flow->describes(graph))
    graph.last_flow = std::make_shared<FlowShape>(graph);
  if (detail == with_dominators) graph.last_flow->add_dominators();
  shape_ = graph.last_flow;
}

FlowShape::FlowShape(Graph& graph) : facts_(graph.blocks.size()) {
  find_order(graph);
  for (std::uint32_t number = 0; number < facts_.size(); ++number) {
    Block& block = graph[BlockId{number}];
    if (facts_[BlockId{number}].rank != unreached || block.is_removed()) continue;
    block = {.symbol = block.symbol};
    if (block.symbol != ir::SymbolId::none) block.code = {graph.add({.op = Op::trap})};
  }
  find_incoming(graph);

  targets_.resize(incoming_.size() + graph.blocks.size(), BlockId::none);
  BlockId* next = targets_.data();
  for (const Block& block : graph.blocks) {
    for (const Edge& edge : block.edges) *next++ = edge.target;
    ++next;
  }
}

bool FlowShape::describes(const Graph& graph) const {
  if (graph.blocks.size() != facts_.size()) return false;
  const BlockId* next = targets_.data();
  for (const Block& block : graph.blocks) {
    for (const Edge& edge : block.edges) {
      if (*next++ != edge.target) return false;
    }
    if (*next++ != BlockId::none) return false;
  }
  return true;
}

void FlowShape::add_dominators() {
  if (!tree_order_.empty()) return;
  find_dominators();
  number_tree();
}

void FlowShape::find_order(const Graph& graph) {
  // Taking the last edge first leaves the first edge's target first in the end.
  // The path grows from the start of the order, and the finished blocks from its end. For a block on the
  // path, the rank counts the edges that are left.
  order_.resize(facts_.size());
  BlockId* path = order_.data();
  auto finished = order_.end();
  const auto enter = [&](BlockId block) {
    facts_[block].rank = graph[block].edges.size();
    *path++ = block;
  };
  for (enter(Graph::entry); path != order_.data();) {
    const BlockId block = path[-1];
    std::uint32_t& left = facts_[block].rank;
    if (left == 0) {
      *--finished = *--path;
    } else if (const BlockId next = graph[block].edges[--left].target; facts_[next].rank == unreached) {
      enter(next);
    }
  }
  order_.erase(order_.begin(), finished);
  for (std::uint32_t rank = 0; rank < order_.size(); ++rank) facts_[order_[rank]].rank = rank;
}

void FlowShape::find_incoming(const Graph& graph) {
  for (const BlockId block : order_) {
    for (const Edge& edge : graph[block].edges) {
      ++facts_[edge.target].incoming_count;
      has_cycles_ |= rank(edge.target) <= rank(block);
    }
  }
  std::uint32_t total = 0;
  for (const BlockId block : order_) {
    facts_[block].first_incoming = total;
    total += std::exchange(facts_[block].incoming_count, 0);
  }
  incoming_.resize(total);
  for (const BlockId block : order_) {
    for (std::uint32_t number = 0; number < graph[block].edges.size(); ++number) {
      Facts& target = facts_[graph[block].edges[number].target];
      incoming_[target.first_incoming + target.incoming_count++] = {block, number};
    }
  }
}

/// One round is exact unless a cycle has two entries. Later rounds take the edges that close cycles too.
void FlowShape::find_dominators() {
  facts_[Graph::entry].shortcut = Graph::entry;
  bool is_reducible = true;
  for (const BlockId block : order().subspan(1)) {
    BlockId found = incoming(block)[0].from;
    for (const Incoming& edge : incoming(block).subspan(1)) {
      if (rank(edge.from) < rank(block)) found = common_dominator(found, edge.from);
    }
    attach(block, found);
  }
  for (const BlockId block : has_cycles_ ? order() : order().first(0)) {
    for (const Incoming& edge : incoming(block))
      is_reducible =
          is_reducible && (rank(edge.from) < rank(block) || common_dominator(edge.from, block) == block);
  }

  for (bool has_changed = !is_reducible; std::exchange(has_changed, false);) {
    for (const BlockId block : order().subspan(1)) {
      BlockId found = incoming(block)[0].from;
      for (Incoming edge : incoming(block).subspan(1)) {
        while (edge.from != found) {
          BlockId& later = rank(edge.from) > rank(found) ? edge.from : found;
          later = dominator(later);
        }
      }
      has_changed |= std::exchange(facts_[block].dominator, found) != found;
    }
  }
}

/// The shortcuts form a skew-binary list, as in Myers's random-access stack.
void FlowShape::attach(BlockId block, BlockId dominator) {
  const Facts& parent = facts_[dominator];
  const Facts& above = facts_[parent.shortcut];
  const bool doubles = parent.depth - above.depth == above.depth - facts_[above.shortcut].depth;
  facts_[block].dominator = dominator;
  facts_[block].depth = parent.depth + 1;
  facts_[block].shortcut = doubles ? above.shortcut : dominator;
}

BlockId FlowShape::common_dominator(BlockId a, BlockId b) const {
  if (facts_[a].depth < facts_[b].depth) std::swap(a, b);
  while (facts_[a].depth > facts_[b].depth)
    a = facts_[facts_[a].shortcut].depth < facts_[b].depth ? dominator(a) : facts_[a].shortcut;
  while (a != b) {
    const bool overshoots = facts_[a].shortcut == facts_[b].shortcut;
    a = overshoots ? dominator(a) : facts_[a].shortcut;
    b = overshoots ? dominator(b) : facts_[b].shortcut;
  }
  return a;
}

void FlowShape::number_tree() {
  for (std::size_t rank = order_.size(); rank-- > 1;)
    facts_[dominator(order_[rank])].tree_size += facts_[order_[rank]].tree_size;
  IdVector<BlockId, std::uint32_t> next_child(facts_.size());
  tree_order_.resize(order_.size());
  for (const BlockId block : order_) {
    Facts& facts = facts_[block];
    if (block != Graph::entry)
      facts.tree_rank =
          std::exchange(next_child[facts.dominator], next_child[facts.dominator] + facts.tree_size);
    next_child[block] = facts.tree_rank + 1;
    tree_order_[facts.tree_rank] = block;
  }
}

IdVector<Value, BlockId> find_homes(const Graph& graph) {
  IdVector<Value, BlockId> homes(graph.value_count(), Graph::entry);
  for (std::uint32_t number = 0; number < graph.blocks.size(); ++number) {
    const BlockId block{number};
    for (const Value value : graph[block].parameters) homes[value] = block;
    for (const Value value : graph[block].code) homes[value] = block;
  }
  return homes;
}

}  // namespace tessera::opt
