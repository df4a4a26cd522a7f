#include "opt/memory/history.hpp"

#include <algorithm>

namespace tessera::opt {
namespace {

constexpr unsigned step_limit = 48;
constexpr std::size_t region_block_limit = 24;
constexpr std::size_t region_node_limit = 400;
constexpr std::size_t region_write_limit = 12;

}  // namespace

void History::enter(BlockId block) {
  block_ = block;
  if (block == Graph::entry) return;
  ends_[block] = ends_[flow_.dominator(block)];
  if (flow_.incoming(block).size() == 1) return;
  events_.push_back({.before = ends_[block], .join = block});
  ends_[block] = events_.size() - 1;
}

void History::record(Value write) {
  events_.push_back({ends_[block_], write});
  ends_[block_] = events_.size() - 1;
}

History::Moment History::last_change(const Area& area) {
  if (aliases_.constant_data(area) != nullptr) return 0;
  const auto changes = [&](Value write) { return aliases_.may_change(graph_[write], area); };
  Moment moment = ends_[block_];
  for (unsigned steps = 0; moment != 0 && steps < step_limit; ++steps) {
    Event& event = events_[moment];
    if (event.write == Value::none && !std::exchange(event.is_explored, true))
      event.writes_between = find_writes_between(event.join);
    if (event.write != Value::none
            ? changes(event.write)
            : !event.writes_between || std::ranges::any_of(*event.writes_between, changes))
      break;
    moment = event.before;
  }
  return moment;
}

std::optional<Values> History::find_writes_between(BlockId join) {
  Values writes;
  std::size_t node_count = 0;
  std::vector<BlockId> region{join};
  for (std::size_t done = 0; done < region.size(); ++done) {
    if (flow_.incoming(region[done]).size() + region.size() > region_block_limit) return std::nullopt;
    for (const Incoming& edge : flow_.incoming(region[done])) {
      if (edge.from == flow_.dominator(join) || std::exchange(visits_[edge.from], join) == join) continue;
      region.push_back(edge.from);
      node_count += graph_[edge.from].code.size();
      if (node_count > region_node_limit) return std::nullopt;
      std::ranges::copy_if(graph_[edge.from].code, std::back_inserter(writes),
                           [&](Value value) { return aliases_.writes(graph_[value]); });
      if (writes.size() > region_write_limit) return std::nullopt;
    }
  }
  return writes;
}

}  // namespace tessera::opt
