// A slot's loads and stores cut it into parts. Copies and clearings are cut the same way, and pass the cuts
// on to the slots at their other ends. If no two parts overlap, each becomes a variable.
#include <algorithm>
#include <map>

#include "opt/analysis/aliases.hpp"
#include "opt/passes.hpp"
#include "opt/scalar/node_maker.hpp"

namespace tessera::opt {
namespace {

constexpr std::uint64_t slot_size_limit = 128;
constexpr std::size_t part_limit = 16;

struct Part {
  Type type;
  ir::VariableId variable = ir::VariableId::none;
};

struct Candidate {
  bool is_viable = true;
  std::map<std::int64_t, Part> parts{};
};

class SlotSplitter {
 public:
  SlotSplitter(Graph& graph, const Context& context)
      : graph_(graph),
        context_(context),
        aliases_(graph, context),
        candidates_(graph.source.slots.size()),
        out_(graph) {}

  bool run() {
    for (const Block& block : graph_.blocks) {
      for (const Value value : block.code) inspect(value);
    }
    for (const bool fills_gaps : {false, false, true, true}) {
      for (const Value value : transfers_) share_cuts(graph_[value], fills_gaps);
    }
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const Value value : transfers_) has_changed |= reject_misfits(graph_[value]);
    }

    bool has_parts = false;
    for (Candidate& candidate : candidates_) {
      if (!candidate.is_viable) continue;
      for (auto& [offset, part] : candidate.parts) part.variable = graph_.source.variables.add(part.type);
      has_parts |= !candidate.parts.empty();
    }
    if (!has_parts) return false;
    for (Block& block : graph_.blocks) {
      for (const Value value : block.code) rewrite(value);
      block.code = std::exchange(out_.code, {});
    }
    graph_.apply_replacements();
    return true;
  }

 private:
  Candidate* candidate_of(const Area& area) {
    if (!aliases_.is_in(area, Op::slot)) return nullptr;
    Candidate& candidate = candidates_[graph_[area.object].slot()];
    return candidate.is_viable ? &candidate : nullptr;
  }

  /// The area that it writes or loads, and then the one that it copies.
  std::vector<Area> areas_of(const Node& node) const {
    std::vector<Area> areas{aliases_.area_of(node)};
    if (node.op == Op::copy_memory) areas.push_back(aliases_.area_at(node.operand(1), areas[0].size));
    return areas;
  }

  void inspect(Value value) {
    const Node& node = graph_[value];
    if (node.op != Op::load && !writes_area(node.op)) return;
    const bool is_scalar = node.op == Op::load || node.op == Op::store;
    if (is_scalar) return inspect(node, aliases_.area_of(node));
    transfers_.push_back(value);
    for (const Area& area : areas_of(node)) inspect(node, area);
  }

  void inspect(const Node& node, const Area& area) {
    Candidate* const candidate = candidate_of(area);
    if (candidate == nullptr) return;
    candidate->is_viable = aliases_.is_private(area) && aliases_.is_readable(area) &&
                           !node.access.is_volatile && area.size <= slot_size_limit;
    if (node.op == Op::load || node.op == Op::store) add_part(*candidate, area.offset, node.operator_type());
  }

  static void add_part(Candidate& candidate, std::int64_t offset, Type type) {
    const auto [entry, is_new] = candidate.parts.try_emplace(offset, Part{type});
    const auto end_of = [](auto part) { return part->first + byte_width(part->second.type); };
    const auto next = std::next(entry);
    if (byte_width(entry->second.type) != byte_width(type) || candidate.parts.size() > part_limit ||
        (next != candidate.parts.end() && next->first < end_of(entry)) ||
        (entry != candidate.parts.begin() && end_of(std::prev(entry)) > offset)) {
      candidate.is_viable = false;
    }
  }

  /// Those that start in the area, by their offsets in it.
  static std::vector<std::pair<std::int64_t, Part>> parts_in(const Candidate& candidate, const Area& area) {
    std::vector<std::pair<std::int64_t, Part>> parts(candidate.parts.lower_bound(area.offset),
                                                     candidate.parts.lower_bound(area.offset + area.size));
    for (auto& [offset, part] : parts) offset -= area.offset;
    return parts;
  }

  void share_cuts(const Node& node, bool fills_gaps) {
    const std::vector<Area> areas = areas_of(node);
    for (const Area& area : areas) {
      Candidate* const candidate = candidate_of(area);
      if (candidate == nullptr) continue;
      if (fills_gaps && node.op == Op::copy_memory) fill_gaps(*candidate, area, node.access.alignment());
      for (const Area& other : areas) {
        Candidate* const partner = candidate_of(other);
        if (partner == nullptr) continue;
        for (const auto& [offset, part] : parts_in(*candidate, area))
          add_part(*partner, other.offset + offset, part.type);
      }
    }
  }

  void fill_gaps(Candidate& candidate, const Area& area, std::uint64_t alignment) const {
    std::uint64_t at = 0;
    const auto fill_until = [&](std::uint64_t end) {
      while (at < end) {
        const std::uint64_t widest =
            byte_width(context_.pointer()) | at | (context_.options.allows_unaligned_access ? 0 : alignment);
        const std::uint64_t size = std::min(widest & -widest, std::bit_floor(end - at));
        add_part(candidate, area.offset + at, ir::integer_type(size));
        at += size;
      }
    };
    for (const auto& [offset, part] : parts_in(candidate, area)) {
      fill_until(offset);
      at = offset + byte_width(part.type);
    }
    fill_until(area.size);
  }

  /// Parts must make up all that is copied, alike at both ends, and lie wholly inside or outside what is
  /// cleared.
  bool reject_misfits(const Node& node) {
    const std::vector<Area> areas = areas_of(node);
    bool has_changed = false;
    for (const Area& area : areas) {
      Candidate* const candidate = candidate_of(area);
      if (candidate == nullptr) continue;
      std::uint64_t covered = 0;
      for (const auto& [offset, part] : candidate->parts) {
        const Area piece{area.base, offset, byte_width(part.type), area.object};
        if (!aliases_.may_overlap(piece, area)) continue;
        covered += piece.size;
        candidate->is_viable &=
            area.covers(piece) &&
            (node.op != Op::copy_memory || can_move(node, areas, offset - area.offset, part.type));
      }
      candidate->is_viable &= node.op != Op::copy_memory || covered == area.size;
      has_changed |= !candidate->is_viable;
    }
    return has_changed;
  }

  bool can_move(const Node& copy, const std::vector<Area>& areas, std::int64_t offset, Type type) {
    const std::uint64_t alignment = context_.module.layout.alignment(type);
    // Not every pattern of bits survives as an `f80`, and a copy may be of another member of a union.
    if (type == Type::f80) return false;
    return std::ranges::all_of(areas, [&](const Area& area) {
      const Candidate* const candidate = candidate_of(area);
      if (candidate == nullptr)
        return context_.options.allows_unaligned_access ||
               (copy.access.alignment() | offset) % alignment == 0;
      const auto part = candidate->parts.find(area.offset + offset);
      return part != candidate->parts.end() && byte_width(part->second.type) == byte_width(type);
    });
  }

  void rewrite(Value value) {
    const Node node = graph_[value];
    const std::vector<Area> areas =
        node.op == Op::load || writes_area(node.op) ? areas_of(node) : std::vector<Area>();
    const auto split =
        std::ranges::find_if(areas, [&](const Area& area) { return candidate_of(area) != nullptr; });
    if (split == areas.end()) return out_.code.push_back(value);
    if (node.op == Op::load) return graph_.replace(value, read(node, 0, areas[0], 0, node.type));
    if (node.op == Op::store) return write(node, areas[0], 0, node.operand(1));
    for (const auto& [offset, part] : parts_in(*candidate_of(*split), *split)) {
      write(node, areas[0], offset,
            node.op == Op::zero_memory ? graph_.constant(part.type, {})
                                       : read(node, 1, areas[1], offset, part.type));
    }
  }

  ir::Access access_at(const Node& node, std::int64_t offset, Type type) const {
    return {.is_unaligned = (node.access.alignment() | offset) % context_.module.layout.alignment(type) != 0};
  }

  Value recast(Type type, Value value) {
    return graph_.type_of(value) == type ? value : out_.convert(Op::bitcast, type, value);
  }

  Value read(const Node& node, unsigned position, const Area& area, std::int64_t offset, Type type) {
    if (const Candidate* candidate = candidate_of(area)) {
      const Part& part = candidate->parts.at(area.offset + offset);
      return recast(type, out_.make({.op = Op::get, .type = part.type, .in = {0, index(part.variable)}}));
    }
    const Value address = out_.with(Op::add, node.operand(position), offset);
    return out_.make(
        {.op = Op::load, .type = type, .access = access_at(node, offset, type), .in = {index(address)}});
  }

  void write(const Node& node, const Area& area, std::int64_t offset, Value value) {
    if (const Candidate* candidate = candidate_of(area)) {
      const Part& part = candidate->parts.at(area.offset + offset);
      out_.make({.op = Op::set,
                 .source = part.type,
                 .in = {index(recast(part.type, value)), index(part.variable)}});
      return;
    }
    const Type type = graph_.type_of(value);
    const Value address = out_.with(Op::add, node.operand(0), offset);
    out_.make({.op = Op::store,
               .source = type,
               .access = access_at(node, offset, type),
               .in = {index(address), index(value)}});
  }

  Graph& graph_;
  const Context& context_;
  Aliases aliases_;
  IdVector<ir::SlotId, Candidate> candidates_;
  Values transfers_;
  Appender out_;
};

}  // namespace

bool split_slots(Graph& graph, Context& context) {
  return !graph.source.slots.empty() && SlotSplitter(graph, context).run();
}

}  // namespace tessera::opt
