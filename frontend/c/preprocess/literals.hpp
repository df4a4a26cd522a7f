#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ir/target_info.hpp"
#include "support/diagnostics.hpp"

namespace tessera::c {

struct IntegerLiteral {
  std::uint64_t value = 0;
  bool is_decimal = true;
  bool is_unsigned = false;     ///< It has a `u`.
  std::uint8_t long_count = 0;  ///< How many `l`s it has.
};

/// The prefix of a character constant or a string literal: none, `u8`, `u`, `U` or `L`.
enum class Encoding : std::uint8_t { plain, utf8, utf16, utf32, wide };

Encoding encoding_of(std::string_view spelling);

/// The bytes of one element of a string.
constexpr unsigned unit_size(Encoding encoding) {
  if (encoding == Encoding::plain || encoding == Encoding::utf8) return 1;
  return encoding == Encoding::utf16 ? 2 : 4;
}

/// Whether a `number` has a point or an exponent.
bool is_floating_literal(std::string_view spelling);

/// Gives literals their values. It reports a faulty one at `location`, and goes on with a harmless value.
class LiteralReader {
 public:
  LiteralReader(const ir::DataLayout& layout, Diagnostics& diagnostics)
      : layout_(layout), diagnostics_(diagnostics) {}

  IntegerLiteral integer(std::string_view spelling, Location location) const;

  /// The value in the constant's own type: `int` if it has no prefix, else that of its encoding's elements.
  std::int64_t character(std::string_view spelling, Location location) const;

  /// Appends a string's elements in the target's byte order, without a terminator. `encoding` is that of the
  /// whole run of adjacent literals.
  void append_string(std::string_view spelling, Encoding encoding, Location location,
                     std::string& bytes) const;

 private:
  const ir::DataLayout& layout_;
  Diagnostics& diagnostics_;
};

}  // namespace tessera::c
