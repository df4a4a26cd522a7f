#include "frontend/c/types/record.hpp"

#include <algorithm>

#include "frontend/c/types/type_table.hpp"

namespace tessera::c {
namespace {

/// An object may have more bits than 64 bits can count.
using BitCount = unsigned __int128;

BitCount align_bits(BitCount position, std::uint32_t alignment) {
  const BitCount step = BitCount{alignment} * 8;
  return (position + step - 1) & ~(step - 1);
}

class Placer {
 public:
  Placer(const LayoutRules& rules, const TypeTable& types)
      : rules_(rules), types_(types), alignment_(std::max(rules.requested_alignment, 1U)) {}

  void place(Member& member) {
    if (rules_.is_union) position_ = 0;
    if (member.is_bit_field) {
      place_bit_field(member);
    } else {
      place_whole(member);
    }
    end_ = std::max(end_, position_);
  }

  Extent extent() const {
    const BitCount size = align_bits(end_, alignment_) / 8;
    return {static_cast<std::uint64_t>(std::min<BitCount>(size, UINT64_MAX)), alignment_};
  }

 private:
  bool is_packed(const Member& member) const { return member.is_packed || rules_.is_packed; }

  std::uint32_t limited(std::uint32_t alignment) const {
    return rules_.alignment_limit == 0 ? alignment : std::min(alignment, rules_.alignment_limit);
  }

  void place_whole(Member& member) {
    const std::uint32_t natural = is_packed(member) ? 1 : types_.alignment(member.type);
    member.alignment = limited(std::max(natural, member.requested_alignment));
    alignment_ = std::max(alignment_, member.alignment);
    position_ = align_bits(position_, member.alignment);
    member.offset = position_ / 8;
    position_ += BitCount{types_[member.type].size} * 8;
  }

  void place_bit_field(Member& member) {
    const std::uint32_t natural = types_.alignment(member.type);
    const std::uint32_t requested = limited(member.requested_alignment);
    const std::uint32_t as_integer = integer_alignment(member);
    if (member.bit_width == 0) {
      position_ = align_bits(position_, std::max(natural, member.requested_alignment));
    } else if (requested != 0) {
      position_ = align_bits(position_, requested);
    }
    const bool may_straddle = is_packed(member) || rules_.alignment_limit != 0 || as_integer != 0;
    if (!may_straddle && straddles(member, natural)) position_ = align_bits(position_, natural);
    if (!member.is_padding() || types_.layout().unnamed_bit_fields_align) {
      const bool is_loose = is_packed(member) && rules_.alignment_limit == 0;
      const std::uint32_t of_type = member.bit_width == 0 ? natural : is_loose ? 1 : limited(natural);
      member.alignment = std::max({requested, limited(as_integer), of_type});
      alignment_ = std::max(alignment_, member.alignment);
    }
    member.offset = position_ / 8;
    member.bit_offset = position_ % 8;
    member.unit_size = (member.bit_offset + member.bit_width + 7) / 8;
    position_ += member.bit_width;
  }

  /// gcc treats a field that is a whole, well-aligned integer as one, which matters if a typedef has changed
  /// the alignment of its type. The result is 0 for any other field.
  std::uint32_t integer_alignment(const Member& field) const {
    const ir::Type whole = field.bit_width % 8 == 0 ? ir::integer_type(field.bit_width / 8) : ir::Type::none;
    if (whole == ir::Type::none || is_packed(field)) return 0;
    const std::uint32_t alignment = types_.layout().alignment(whole);
    return align_bits(position_, alignment) == position_ ? alignment : 0;
  }

  /// Whether the field would touch more aligned units than a whole value of its type does.
  bool straddles(const Member& member, std::uint64_t alignment) const {
    const std::uint64_t unit = alignment * 8;
    const std::uint64_t touched = align_up(position_ % unit + member.bit_width, unit) / 8;
    return touched > types_[member.type].size;
  }

  const LayoutRules& rules_;
  const TypeTable& types_;
  std::uint32_t alignment_;
  BitCount position_ = 0;
  BitCount end_ = 0;
};

/// Gives a bit-field the smallest aligned unit that holds it, if that lies between `low` and `high`.
void widen_unit(Member& field, std::uint64_t low, std::uint64_t high) {
  for (std::uint64_t size = 1; size <= byte_width(ir::Type::i64); size *= 2) {
    const std::uint64_t start = field.offset & ~(size - 1);
    if (start < low || start + size > high) return;
    if (start + size < field.offset + field.unit_size) continue;
    field.bit_offset += (field.offset - start) * 8;
    field.offset = start;
    field.unit_size = size;
    return;
  }
}

/// A store to a bit-field may rewrite the others of its run, but no other member: another thread may own it.
void widen_units(std::span<Member> members, bool is_union, std::uint64_t size) {
  const auto is_in_run = [](const Member& member) { return member.bit_width != 0; };
  auto first = std::find_if(members.begin(), members.end(), is_in_run);
  while (first != members.end()) {
    const auto end = std::find_if_not(first, members.end(), is_in_run);
    const std::uint64_t low = first->offset;
    const std::uint64_t high = is_union || end == members.end() ? size : end->offset;
    std::for_each(first, end, [&](Member& field) { widen_unit(field, low, high); });
    first = std::find_if(end, members.end(), is_in_run);
  }
}

}  // namespace

Extent lay_out(std::span<Member> members, const LayoutRules& rules, const TypeTable& types) {
  Placer placer(rules, types);
  for (Member& member : members) placer.place(member);
  const Extent extent = placer.extent();
  widen_units(members, rules.is_union, extent.size);
  return extent;
}

BitPieces::BitPieces(const Member& field, bool big_endian) {
  const unsigned field_start = field.bit_offset;
  const unsigned field_end = field_start + field.bit_width;
  for (unsigned offset = 0; offset < field.unit_size;) {
    const unsigned size = std::bit_floor(field.unit_size - offset);
    const unsigned piece_start = offset * 8;
    const unsigned piece_end = piece_start + size * 8;
    const unsigned start = std::max(field_start, piece_start);
    const unsigned end = std::min(field_end, piece_end);
    pieces_[count_++] = {.offset = offset,
                         .type = ir::integer_type(size),
                         .shift = big_endian ? piece_end - end : start - piece_start,
                         .width = end - start,
                         .value_shift = big_endian ? field_end - end : start - field_start};
    offset += size;
  }
}

}  // namespace tessera::c
