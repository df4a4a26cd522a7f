#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "frontend/c/types/type.hpp"
#include "support/source_files.hpp"

namespace tessera::c {

struct Member {
  Name name = no_name;
  Type type{};
  Location location = Location::none;
  std::uint32_t requested_alignment = 0;
  bool is_packed = false;
  bool is_bit_field = false;
  std::uint8_t bit_width = 0;

  // Found by `lay_out`. A bit-field is read and written through the `unit_size` bytes at `offset`, which hold
  // nothing but bit-fields; `bit_offset` bits of them were allotted before it.
  std::uint8_t bit_offset = 0;
  std::uint8_t unit_size = 0;
  std::uint32_t alignment = 1;
  std::uint64_t offset = 0;

  bool is_padding() const { return is_bit_field && name == no_name; }
  bool is_anonymous() const { return !is_bit_field && name == no_name; }
};

/// A name that a record makes visible, and the member that has it or, being anonymous, holds it.
struct MemberName {
  Name name;
  MemberId member;
};

/// A struct or a union.
struct Record {
  bool is_union = false;
  bool is_transparent = false;
  bool is_being_defined = false;
  bool has_const_member = false;
  bool has_unsupported_member = false;
  MemberId first_member = MemberId::none;
  std::uint32_t member_count = 0;
  std::vector<MemberName> names{};  ///< Sorted.

  MemberId member(std::uint64_t position) const {
    return static_cast<MemberId>(index(first_member) + position);
  }
};

struct LayoutRules {
  bool is_union = false;
  bool is_packed = false;
  std::uint32_t requested_alignment = 0;
  std::uint32_t alignment_limit = 0;  ///< Of `#pragma pack`.
};

struct Extent {
  std::uint64_t size;  ///< The greatest value if it overflows.
  std::uint32_t alignment;
};

class TypeTable;

/// Places the members as gcc does for the System V ABIs.
Extent lay_out(std::span<Member> members, const LayoutRules& rules, const TypeTable& types);

/// The part of a bit-field that one load reaches.
struct BitPiece {
  unsigned offset;  ///< From the member's.
  ir::Type type;
  unsigned shift;  ///< Of the part in the loaded value.
  unsigned width;
  unsigned value_shift;  ///< Of the part in the field's value.
};

class BitPieces {
 public:
  BitPieces(const Member& field, bool big_endian);

  const BitPiece* begin() const { return pieces_.data(); }
  const BitPiece* end() const { return pieces_.data() + count_; }

 private:
  std::array<BitPiece, 3> pieces_{};
  unsigned count_ = 0;
};

}  // namespace tessera::c
