#pragma once

#include <array>
#include <deque>
#include <map>
#include <unordered_map>

#include "frontend/pascal/syntax/tree.hpp"
#include "ir/target_info.hpp"

namespace tessera::pascal {

struct Type;
struct Variable;

/// It is empty if `low` is above `high`.
struct Range {
  std::int64_t low = 0;
  std::int64_t high = -1;

  std::int64_t count() const { return high - low + 1; }
  bool contains(const Range& other) const {
    return other.count() <= 0 || (low <= other.low && other.high <= high);
  }
  bool contains(std::int64_t value) const { return low <= value && value <= high; }
};

inline constexpr Range integer_range{INT32_MIN, INT32_MAX};
inline constexpr Range byte_range{0, 255};
inline constexpr std::uint64_t size_limit = std::uint64_t{1} << 30;
inline constexpr unsigned set_word_bits = 64;

struct Field {
  const Type* type;
  std::uint64_t offset;
  bool is_tag = false;
};

struct VariantPart {
  struct Variant {
    Range cases;
    const VariantPart* inner;
  };

  const Type* tag;
  std::vector<Variant> variants{};
};

struct Type {
  enum Kind : std::uint8_t { ordinal, real, pointer, set, array, record, file, string };

  Kind kind;
  std::uint64_t size = 0;
  std::uint32_t alignment = 1;
  std::string_view name{};
  /// Of an ordinal's values, a set's members, or a string's length.
  Range range{};
  /// Of an ordinal: the type that it is a subrange of, or itself.
  const Type* host = nullptr;
  /// Null for `nil`, `[]` and `text`.
  const Type* element = nullptr;
  const Type* index = nullptr;
  /// Of a conformant array.
  std::array<Variable*, 2> bounds{};
  std::unordered_map<Name, Field> fields{};
  const VariantPart* variant_part = nullptr;
  bool is_packed = false;
  bool is_constructed = false;  ///< A set in brackets, which is packed or not as needed.
  bool has_files = false;
  bool needs_clearing = false;  ///< It has files or strings, which not all bytes are valid for.

  bool is(Kind other) const { return kind == other; }
  bool is_scalar() const { return kind == ordinal || kind == real || kind == pointer; }
  bool is_conformant() const { return bounds[0] != nullptr; }
  /// For messages.
  std::string description() const;
};

class Types {
 public:
  explicit Types(const ir::DataLayout& layout);

  Type* add(Type type) { return &types_.emplace_back(std::move(type)); }
  VariantPart* add_variant_part(const Type* tag) { return &variant_parts_.emplace_back(VariantPart{tag}); }
  /// A null `host` makes a new enumeration.
  Type* ordinal_of(const Type* host, Range range);
  Type* pointer_to(const Type* element);
  Type* set_of(const Type* element, Range members);
  /// Its size may be past the limit.
  Type* array_of(const Type* index, const Type* element, bool is_packed);
  Type* file_of(const Type* element);
  Type* string_of(std::int64_t capacity);
  const Type* literal_of(std::size_t length);
  const Type* constructed_set_of(const Type* host);

  /// One of ISO's string types, or the empty literal.
  bool is_fixed_string(const Type* type) const;
  /// Anything that can be joined to a `string`.
  bool is_text(const Type* type) const;
  bool are_compatible(const Type* a, const Type* b) const;
  bool is_number(const Type* type) const { return type == real || type->host == integer; }

 private:
  const ir::DataLayout& layout_;
  std::deque<Type> types_;
  std::deque<VariantPart> variant_parts_;
  std::map<std::size_t, const Type*> literals_;
  std::map<const Type*, const Type*> constructed_sets_;

 public:
  const Type* integer;
  const Type* boolean;
  const Type* character;
  const Type* real;
  const Type* nil;
  const Type* text;
  const Type* string;
};

}  // namespace tessera::pascal
