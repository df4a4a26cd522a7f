#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "support/id_vector.hpp"

namespace tessera::ir {

/// The type of a value. Addresses are integers of the module's pointer type; operators carry the sign.
enum class Type : std::uint8_t { none, i8, i16, i32, i64, f32, f64, f80, f128 };

struct TypeInfo {
  std::string_view name;
  std::uint8_t bits;
  bool is_float;
};

inline constexpr std::array<TypeInfo, 9> type_table{{
    {"none", 0, false},
    {"i8", 8, false},
    {"i16", 16, false},
    {"i32", 32, false},
    {"i64", 64, false},
    {"f32", 32, true},
    {"f64", 64, true},
    {"f80", 80, true},
    {"f128", 128, true},
}};
inline constexpr unsigned type_count = type_table.size();

inline constexpr std::array value_types{Type::i8,  Type::i16, Type::i32, Type::i64,
                                        Type::f32, Type::f64, Type::f80, Type::f128};

constexpr std::string_view name(Type type) {
  return type_table[index(type)].name;
}

constexpr unsigned bit_width(Type type) {
  return type_table[index(type)].bits;
}

/// The bytes that a load or a store touches: 10 for `f80`.
constexpr unsigned byte_width(Type type) {
  return bit_width(type) / 8;
}

constexpr bool is_float(Type type) {
  return type_table[index(type)].is_float;
}

constexpr bool is_integer(Type type) {
  return type != Type::none && !is_float(type);
}

/// `none` if no integer type has that many bytes.
constexpr Type integer_type(std::uint64_t bytes) {
  for (const Type type : value_types) {
    if (is_integer(type) && byte_width(type) == bytes) return type;
  }
  return Type::none;
}

constexpr std::optional<Type> find_type(std::string_view text) {
  for (const Type type : value_types) {
    if (name(type) == text) return type;
  }
  return std::nullopt;
}

}  // namespace tessera::ir
