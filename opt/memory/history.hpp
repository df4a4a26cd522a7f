#pragma once

#include "opt/analysis/aliases.hpp"
#include "opt/analysis/flow.hpp"

namespace tessera::opt {

/// The writes on the way to a point, for a pass that visits the blocks in `Flow::tree_order`.
class History {
 public:
  /// A write, or a place where ways meet.
  using Moment = std::uint32_t;

  History(const Graph& graph, const Flow& flow, const Aliases& aliases)
      : graph_(graph),
        flow_(flow),
        aliases_(aliases),
        ends_(graph.blocks.size()),
        visits_(graph.blocks.size(), BlockId::none) {}

  void enter(BlockId block);
  void record(Value write);
  /// The last moment at which the area may have changed. Loads that give the same one read the same.
  Moment last_change(const Area& area);
  /// `none` for a place where ways meet.
  Value write_at(Moment moment) const { return events_[moment].write; }

 private:
  struct Event {
    Moment before;
    Value write = Value::none;
    BlockId join = BlockId::none;
    bool is_explored = false;
    /// On any way from the dominator to the join, if there are few.
    std::optional<Values> writes_between{};
  };

  std::optional<Values> find_writes_between(BlockId join);

  const Graph& graph_;
  const Flow& flow_;
  const Aliases& aliases_;
  std::vector<Event> events_{{0}};
  IdVector<BlockId, Moment> ends_;
  IdVector<BlockId, BlockId> visits_;
  BlockId block_ = Graph::entry;
};

}  // namespace tessera::opt
