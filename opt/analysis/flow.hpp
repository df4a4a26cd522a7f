#pragma once

#include <span>

#include "opt/graph.hpp"

namespace tessera::opt {

/// Edge `number` of block `from`.
struct Incoming {
  BlockId from;
  std::uint32_t number;
};

/// What is known of one arrangement of edges. Most passes leave it as it is, so a graph keeps the last.
class FlowShape {
 public:
  explicit FlowShape(Graph& graph);

  bool describes(const Graph& graph) const;
  void add_dominators();

 private:
  friend class Flow;
  static constexpr std::uint32_t unreached = UINT32_MAX;

  struct Facts {
    std::uint32_t rank = unreached;
    std::uint32_t first_incoming = 0;
    std::uint32_t incoming_count = 0;
    BlockId dominator = BlockId::none;
    BlockId shortcut = BlockId::none;  ///< A higher dominator, so that any is reached in few steps.
    std::uint32_t depth = 0;
    std::uint32_t tree_rank = 0;
    std::uint32_t tree_size = 1;
  };

  std::span<const BlockId> order() const { return order_; }
  std::uint32_t rank(BlockId block) const { return facts_[block].rank; }
  std::span<const Incoming> incoming(BlockId block) const {
    return {incoming_.data() + facts_[block].first_incoming, facts_[block].incoming_count};
  }
  BlockId dominator(BlockId block) const { return facts_[block].dominator; }

  void find_order(const Graph& graph);
  void find_incoming(const Graph& graph);
  void find_dominators();
  void attach(BlockId block, BlockId dominator);
  BlockId common_dominator(BlockId a, BlockId b) const;
  void number_tree();

  /// Of each block in turn, with `none` after its last.
  std::vector<BlockId> targets_;
  IdVector<BlockId, Facts> facts_;
  std::vector<BlockId> order_;
  std::vector<BlockId> tree_order_;
  std::vector<Incoming> incoming_;
  bool has_cycles_ = false;
};

/// The shape of a graph's control flow, as it was when this was made.
class Flow {
 public:
  enum Detail : std::uint8_t { edges_only, with_dominators };

  /// Removes the blocks that nothing reaches. A named one stays, and traps.
  explicit Flow(Graph& graph, Detail detail = with_dominators);

  /// Reverse postorder: each block stands before those that it leads to, except by an edge that closes a
  /// cycle.
  std::span<const BlockId> order() const { return shape_->order(); }
  /// Each block stands before those that it dominates, and those stand together.
  std::span<const BlockId> tree_order() const { return shape_->tree_order_; }
  bool reaches(BlockId block) const { return rank(block) != FlowShape::unreached; }
  std::uint32_t rank(BlockId block) const { return shape_->rank(block); }
  std::span<const Incoming> incoming(BlockId block) const { return shape_->incoming(block); }
  /// `none` for the entry.
  BlockId dominator(BlockId block) const { return shape_->dominator(block); }
  bool dominates(BlockId above, BlockId below) const {
    const auto& facts = shape_->facts_;
    return facts[below].tree_rank - facts[above].tree_rank < facts[above].tree_size;
  }
  bool has_cycles() const { return shape_->has_cycles_; }

 private:
  std::shared_ptr<const FlowShape> shape_;
};

inline void remove_unreachable_blocks(Graph& graph) {
  const Flow flow(graph, Flow::edges_only);
}

/// By node: its block, or the entry for one that floats.
IdVector<Value, BlockId> find_homes(const Graph& graph);

}  // namespace tessera::opt
