#pragma once

#include "opt/analysis/flow.hpp"

namespace tessera::opt {

enum class LoopId : std::uint32_t { none = UINT32_MAX };

/// A cycle with one entry.
struct Loop {
  BlockId header;
  LoopId parent = LoopId::none;
  std::uint32_t depth = 1;
  /// Its place in `Loops::blocks_`, with the loops in it.
  std::uint32_t first = 0;
  std::uint32_t size = 0;
  bool is_innermost = true;
};

class Loops {
 public:
  Loops(const Graph& graph, const Flow& flow);

  /// Each stands before the one around it.
  const IdVector<LoopId, Loop>& all() const { return loops_; }
  const Loop& operator[](LoopId id) const { return loops_[id]; }
  /// The innermost, or `none`.
  LoopId around(BlockId block) const { return around_[block]; }
  std::uint32_t depth(BlockId block) const {
    return around_[block] == LoopId::none ? 0 : loops_[around_[block]].depth;
  }
  bool is_header(BlockId block) const {
    return around_[block] != LoopId::none && loops_[around_[block]].header == block;
  }
  bool contains(const Loop& loop, BlockId block) const { return places_[block] - loop.first < loop.size; }
  /// The header is the first, and each block stands after those that dominate it.
  std::span<const BlockId> blocks_of(const Loop& loop) const {
    return std::span(blocks_).subspan(loop.first, loop.size);
  }
  /// All blocks in that manner.
  std::span<const BlockId> order() const { return blocks_; }

 private:
  void find_body(BlockId header, const Flow& flow);
  LoopId outermost(LoopId loop);

  IdVector<LoopId, Loop> loops_;
  IdVector<LoopId, LoopId> outer_;
  IdVector<BlockId, LoopId> around_;
  IdVector<BlockId, std::uint32_t> places_;
  std::vector<BlockId> blocks_;
};

/// By block: a guess of how often it runs in one call.
using Frequencies = IdVector<BlockId, float>;

struct Profile {
  Profile(const Graph& graph, const Flow& flow, const Loops& loops);

  Frequencies frequencies;
  IdVector<BlockId, std::uint8_t> is_cold;
  /// Of the first edge, for a block that ends in a `branch`.
  IdVector<BlockId, float> odds;
};

}  // namespace tessera::opt
