#pragma once

#include <bit>
#include <cstdint>

#include "ir/type.hpp"
#include "support/interner.hpp"

namespace tessera::c {

inline constexpr Name no_name{UINT32_MAX};

enum class RecordId : std::uint32_t { none };
enum class MemberId : std::uint32_t { none };
enum class LocalId : std::uint32_t { none };

using Qualifiers = std::uint8_t;
inline constexpr Qualifiers const_qualifier = 1;
inline constexpr Qualifiers volatile_qualifier = 2;
inline constexpr Qualifiers restrict_qualifier = 4;
inline constexpr Qualifiers atomic_qualifier = 8;

/// An entry of the `TypeTable`, with qualifiers and perhaps an alignment other than the entry's. An array
/// carries the qualifiers of its elements. The default is the type of a faulty construct, which suits every
/// use, so that one mistake gets one message.
class Type {
 public:
  static constexpr std::uint32_t entry_limit = 1 << 23;

  constexpr Type() = default;
  constexpr explicit Type(std::uint32_t entry) : bits_(entry << entry_shift) {}

  constexpr std::uint32_t entry() const { return bits_ >> entry_shift; }
  constexpr bool is_error() const { return entry() == 0; }
  /// Whether the two differ in nothing but qualifiers and alignment.
  constexpr bool is(Type other) const { return entry() == other.entry(); }
  constexpr Type plain() const { return Type(entry()); }

  constexpr Qualifiers qualifiers() const { return bits_ & qualifier_mask; }
  constexpr bool is_const() const { return (bits_ & const_qualifier) != 0; }
  constexpr bool is_volatile() const { return (bits_ & volatile_qualifier) != 0; }
  constexpr bool is_atomic() const { return (bits_ & atomic_qualifier) != 0; }
  constexpr Type qualified(Qualifiers added) const { return from_bits(bits_ | added); }
  constexpr Type unqualified() const { return from_bits(bits_ & ~qualifier_mask); }

  /// 0 if the entry's holds.
  constexpr std::uint32_t own_alignment() const {
    return std::uint32_t{1} << ((bits_ & alignment_mask) >> alignment_shift) >> 1;
  }
  constexpr Type aligned(std::uint32_t alignment) const {
    return from_bits((bits_ & ~alignment_mask) | std::bit_width(alignment) << alignment_shift);
  }

  constexpr bool operator==(const Type&) const = default;

 private:
  static constexpr std::uint32_t qualifier_mask = 0x0F;
  static constexpr std::uint32_t alignment_mask = 0x1F0;
  static constexpr unsigned alignment_shift = 4;
  static constexpr unsigned entry_shift = 9;

  static constexpr Type from_bits(std::uint32_t bits) {
    Type type;
    type.bits_ = bits;
    return type;
  }

  std::uint32_t bits_ = 0;
};

// Every table starts with these entries.
inline constexpr Type error_type{0};
inline constexpr Type void_type{1};
inline constexpr Type bool_type{2};
inline constexpr Type char_type{3};
inline constexpr Type signed_char_type{4};
inline constexpr Type unsigned_char_type{5};
inline constexpr Type short_type{6};
inline constexpr Type unsigned_short_type{7};
inline constexpr Type int_type{8};
inline constexpr Type unsigned_type{9};
inline constexpr Type long_type{10};
inline constexpr Type unsigned_long_type{11};
inline constexpr Type long_long_type{12};
inline constexpr Type unsigned_long_long_type{13};
inline constexpr Type float_type{14};
inline constexpr Type double_type{15};
inline constexpr Type long_double_type{16};
inline constexpr Type wide_type{17};  ///< `__int128`
inline constexpr Type unsigned_wide_type{18};
inline constexpr unsigned basic_type_count = 19;

enum class Category : std::uint8_t {
  error,
  nothing,  ///< `void`
  integer,  ///< Enumerations too.
  floating,
  complex,
  pointer,
  array,
  function,
  record,
  unsupported,  ///< Such as a vector type: it may be declared, but no value of it may be used.
};

struct TypeInfo {
  Category category = Category::error;
  ir::Type scalar = ir::Type::none;
  std::uint8_t rank = 0;  ///< Of two arithmetic types, that of greater rank is the common one.
  bool is_signed = false;
  bool is_complete = true;
  bool is_enum = false;
  bool is_variable_length = false;
  bool is_variably_modified = false;
  bool has_prototype = false;
  bool is_variadic = false;
  std::uint16_t depth = 0;  ///< How many types it is derived through.
  std::uint32_t breadth =
      0;  ///< How many parameters its spelling would show. Typedefs can double that in a line.

  std::uint32_t alignment = 1;
  std::uint64_t size = 0;
  std::uint64_t length = 0;  ///< How many elements or parameters it has.
  /// What it points to, holds or returns; the integer type behind an enumeration; the parts of a complex
  /// type.
  Type base{};
  Name name = no_name;  ///< A tag, or the spelling of a basic or an unsupported type.
  RecordId record = RecordId::none;
  LocalId size_variable = LocalId::none;  ///< Holds the bytes of a variable-length array; none for `[*]`.
  std::uint32_t first_parameter = 0;

  /// The pointers to one entry, which differ in its qualifiers, form a list.
  Type first_pointer{};
  Type next_pointer{};

  bool is_void() const { return category == Category::nothing; }
  bool is_integer() const { return category == Category::integer; }
  bool is_floating() const { return category == Category::floating; }
  bool is_pointer() const { return category == Category::pointer; }
  bool is_array() const { return category == Category::array; }
  bool is_function() const { return category == Category::function; }
  bool is_record() const { return category == Category::record; }
  bool is_complex() const { return category == Category::complex; }
  bool is_arithmetic() const { return is_integer() || is_floating() || is_complex(); }
  /// Whether it has members, and so is held and passed as a struct is.
  bool is_composite() const { return record != RecordId::none; }
  /// A number that is made of two: a complex one, or an `__int128`.
  bool is_pair() const { return is_composite() && !is_record(); }
  bool is_wide() const { return is_composite() && is_integer(); }
  /// Whether one value of the IR holds it.
  bool is_scalar() const { return scalar != ir::Type::none; }
  bool is_aggregate() const { return is_array() || is_record(); }
  unsigned bit_width() const { return is_scalar() ? ir::bit_width(scalar) : 8 * size; }
};

}  // namespace tessera::c
