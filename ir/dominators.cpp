// Lengauer and Tarjan's algorithm with path compression, without recursion.
#include "ir/dominators.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace tessera::ir {
namespace {

constexpr std::uint32_t none = UINT32_MAX;

/// A reachable block. Vertices are numbered in the order of a depth-first search.
struct Vertex {
  BlockId block;
  std::uint32_t parent;
  std::uint32_t semidominator;
  std::uint32_t best;  ///< The vertex with the least semidominator on the path to `ancestor`.
  std::uint32_t ancestor = none;
  std::uint32_t dominator = 0;
  std::vector<std::uint32_t> predecessors{};
  std::vector<std::uint32_t> bucket{};
};

/// Indirect jumps go through one extra block, so that the edges stay linear in number.
std::vector<Vertex> search(const Function& function) {
  const BlockId hub = function.blocks.next_id();
  IdVector<BlockId, std::uint32_t> numbers(function.blocks.size() + 1, none);
  std::vector<Vertex> vertices;
  std::vector<std::pair<std::uint32_t, BlockId>> edges{{none, function.order.front()}};
  while (!edges.empty()) {
    const std::uint32_t from = edges.back().first;
    const BlockId block = edges.back().second;
    edges.pop_back();
    if (numbers[block] == none) {
      const std::uint32_t number = numbers[block] = vertices.size();
      vertices.push_back({block, from, number, number});
      const auto follow = [&](BlockId target) { edges.emplace_back(number, target); };
      if (block == hub) {
        for (const BlockId target : function.order) {
          if (function.blocks[target].symbol != SymbolId::none) follow(target);
        }
      } else if (function.terminator(block).op == Op::jump_indirect) {
        follow(hub);
      } else {
        function.for_each_target(function.terminator(block), follow);
      }
    }
    if (from != none) vertices[numbers[block]].predecessors.push_back(from);
  }
  return vertices;
}

class Solver {
 public:
  explicit Solver(std::vector<Vertex>& vertices) : vertices_(vertices) {}

  void find_dominators() {
    for (std::uint32_t number = vertices_.size() - 1; number > 0; --number) {
      Vertex& vertex = vertices_[number];
      for (const std::uint32_t predecessor : vertex.predecessors) {
        vertex.semidominator = std::min(vertex.semidominator, semidominator(best_above(predecessor)));
      }
      vertices_[vertex.semidominator].bucket.push_back(number);
      vertex.ancestor = vertex.parent;
      for (const std::uint32_t waiting : std::exchange(vertices_[vertex.parent].bucket, {})) {
        const std::uint32_t best = best_above(waiting);
        vertices_[waiting].dominator = semidominator(best) < semidominator(waiting) ? best : vertex.parent;
      }
    }
    for (Vertex& vertex : vertices_) {
      if (vertex.dominator != vertex.semidominator) vertex.dominator = vertices_[vertex.dominator].dominator;
    }
  }

 private:
  std::uint32_t semidominator(std::uint32_t number) const { return vertices_[number].semidominator; }

  std::uint32_t best_above(std::uint32_t number) {
    if (vertices_[number].ancestor == none) return number;
    for (std::uint32_t at = number; vertices_[vertices_[at].ancestor].ancestor != none;) {
      path_.push_back(std::exchange(at, vertices_[at].ancestor));
    }
    for (; !path_.empty(); path_.pop_back()) {
      Vertex& vertex = vertices_[path_.back()];
      const Vertex& above = vertices_[vertex.ancestor];
      if (semidominator(above.best) < semidominator(vertex.best)) vertex.best = above.best;
      vertex.ancestor = above.ancestor;
    }
    return vertices_[number].best;
  }

  std::vector<Vertex>& vertices_;
  std::vector<std::uint32_t> path_;
};

}  // namespace

Dominators::Dominators(const Function& function) : subtrees_(function.blocks.size() + 1) {
  std::vector<Vertex> vertices = search(function);
  Solver(vertices).find_dominators();

  // A dominator has a lower number than the vertices under it.
  for (std::uint32_t number = vertices.size(); number-- > 0;) {
    const std::uint32_t size = ++subtrees_[vertices[number].block].size;
    if (number > 0) subtrees_[vertices[vertices[number].dominator].block].size += size;
  }
  std::vector<std::uint32_t> next_free(vertices.size(), 1);
  for (std::uint32_t number = 1; number < vertices.size(); ++number) {
    Subtree& subtree = subtrees_[vertices[number].block];
    subtree.first = next_free[vertices[number].dominator];
    next_free[vertices[number].dominator] += subtree.size;
    next_free[number] = subtree.first + 1;
  }
}

}  // namespace tessera::ir
