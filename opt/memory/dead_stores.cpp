#include <algorithm>

#include "opt/analysis/aliases.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

constexpr std::size_t overwritten_limit = 32;

/// Nothing if it may read anywhere.
std::optional<Area> area_read(const Node& node, const Aliases& aliases) {
  if (node.op == Op::load) return aliases.area_of(node);
  if (node.op == Op::copy_memory) return aliases.area_at(node.operand(1), aliases.area_of(node).size);
  return std::nullopt;
}

}  // namespace

/// A store is dead if its block overwrites it unread, or if it goes to a slot that nothing reads.
bool remove_dead_stores(Graph& graph, Context& context) {
  const Aliases aliases(graph, context);
  IdVector<ir::SlotId, std::uint8_t> is_read(graph.source.slots.size());
  for (const Block& block : graph.blocks) {
    for (const Value value : is_read.empty() ? std::span<const Value>() : block.code) {
      const std::optional<Area> area = area_read(graph[value], aliases);
      if (area && aliases.is_in(*area, Op::slot)) is_read[graph[area->object].slot()] = 1;
    }
  }

  std::vector<Area> overwritten;
  for (Block& block : graph.blocks) {
    overwritten.clear();
    const auto is_dead = [&](Value value) {
      const Node& node = graph[value];
      const bool is_plain_write = writes_area(node.op) && !node.access.is_volatile;
      if (is_plain_write) {
        const Area area = aliases.area_of(node);
        if (aliases.is_private(area) && is_read[graph[area.object].slot()] == 0) return true;
        if (std::ranges::any_of(overwritten, [&](const Area& later) { return later.covers(area); }))
          return true;
        if (overwritten.size() == overwritten_limit) overwritten.erase(overwritten.begin());
        overwritten.push_back(area);
      }
      if (const std::optional<Area> read =
              node.access.is_volatile ? std::nullopt : area_read(node, aliases)) {
        std::erase_if(overwritten, [&](const Area& later) { return aliases.may_overlap(later, *read); });
      } else if (!is_plain_write && (has(node.op, ir::reads) || has(node.op, ir::writes))) {
        overwritten.clear();
      }
      return false;
    };
    block.code.erase(block.code.begin(),
                     std::remove_if(block.code.rbegin(), block.code.rend(), is_dead).base());
  }
  return false;
}

}  // namespace tessera::opt
