#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/c/types/record.hpp"
#include "frontend/c/types/type.hpp"
#include "ir/operators.hpp"
#include "ir/target_info.hpp"

namespace tessera::c {

inline constexpr std::uint32_t breadth_limit = 1 << 16;

struct FunctionShape {
  Type result;
  std::span<const Type> parameters{};
  bool has_prototype = true;
  bool is_variadic = false;
};

/// The types of one translation unit. Making a type may move the entries, so references to them do not last.
class TypeTable {
 public:
  TypeTable(const ir::DataLayout& layout, Interner& names);

  const ir::DataLayout& layout() const { return layout_; }
  const TypeInfo& operator[](Type type) const { return entries_[type.entry()]; }
  const Member& operator[](MemberId member) const { return members_[member]; }

  // Types that follow from the target

  Type size_type() const { return size_type_; }
  Type difference_type() const { return difference_type_; }
  Type va_list_type() const { return va_list_type_; }
  /// The first of `int`, `char`, `short`, `long` and `long long` to have that size, or the error type.
  Type integer_of_size(std::uint64_t size, bool is_signed) const;
  std::uint64_t greatest_size() const { return zero_extend(-1, ir::bit_width(layout_.pointer) - 1); }
  std::uint32_t greatest_alignment() const;

  // Making types

  Type pointer_to(Type target);
  /// With no length, the array is incomplete.
  Type array_of(Type element, std::optional<std::uint64_t> length);
  Type variable_array_of(Type element, LocalId size_variable);
  Type function(const FunctionShape& shape);
  Type unsupported(std::string_view spelling, Extent extent);
  /// `real` is a basic type.
  Type complex_of(Type real);
  Type new_enum(Name tag);
  void complete_enum(Type type, Type underlying);
  Type new_record(Name tag, bool is_union);
  void complete_record(Type type, std::span<Member> members, const LayoutRules& rules);

  // Taking them apart

  std::uint32_t alignment(Type type) const {
    if (type.own_alignment() != 0) return type.own_alignment();
    return type.is_atomic() ? atomic_alignment(type) : (*this)[type].alignment;
  }
  Type element(Type array) const { return part_of(array, (*this)[array].base, 0); }
  /// The type of an object of type `part` at `offset` in one of type `whole`, which passes on its qualifiers
  /// and its lack of alignment.
  Type part_of(Type whole, Type part, std::uint64_t offset) const;
  std::span<const Type> parameters(Type function) const {
    return {parameters_.data() + (*this)[function].first_parameter, (*this)[function].length};
  }
  Type parameter(Type function, std::size_t position) const { return parameters(function)[position]; }
  Record& record(Type type) { return records_[(*this)[type].record]; }
  const Record& record(Type type) const { return records_[(*this)[type].record]; }
  std::span<const Member> members(Type type) const {
    return {members_.data() + index(record(type).first_member), record(type).member_count};
  }
  /// The member that has the name, or the anonymous one that holds it.
  MemberId find_member(Type type, Name name) const;

  // Conversions

  /// After the integer promotions.
  Type promoted(Type type) const;
  /// After the default argument promotions.
  Type promoted_argument(Type type) const { return type.is(float_type) ? double_type : promoted(type); }
  /// After the usual arithmetic conversions of two promoted types.
  Type common(Type a, Type b);
  /// The type of the parts of a complex type; any other type itself.
  Type real_of(Type type) const { return (*this)[type].is_complex() ? (*this)[type].base : type; }
  Type unsigned_of(Type promoted_type) const;
  /// The operator that converts a scalar to any type but `_Bool`, unless the two are held alike.
  std::optional<ir::Op> conversion(Type from, Type to) const;

 private:
  Type add(const TypeInfo& info);
  TypeInfo derived_from(Type base, Category category) const;
  void add_basic_types();
  void add_wide_types();
  void make_pair(Type type, Type part, std::uint32_t alignment);
  std::uint32_t atomic_alignment(Type type) const;
  Type make_va_list();
  void index_members(Type type);

  const ir::DataLayout& layout_;
  Interner& names_;
  std::vector<TypeInfo> entries_;
  std::vector<Type> parameters_;
  IdVector<RecordId, Record> records_;
  IdVector<MemberId, Member> members_;
  std::array<Type, basic_type_count> complex_types_{};
  Type size_type_;
  Type difference_type_;
  Type va_list_type_;
};

bool compatible(const TypeTable& types, Type a, Type b);
/// What two compatible types say together.
Type composite(TypeTable& types, Type a, Type b);

/// The type as C spells it.
std::string spell(const TypeTable& types, const Interner& names, Type type);

}  // namespace tessera::c
