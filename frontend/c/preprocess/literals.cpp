#include "frontend/c/preprocess/literals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <optional>

#include "frontend/c/preprocess/unicode.hpp"
#include "support/bits.hpp"

namespace tessera::c {
namespace {

/// 16 or more for a character that is no digit.
unsigned digit_value(char character) {
  if (character >= '0' && character <= '9') return character - '0';
  const char lower = character | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

unsigned base_of(std::string_view number) {
  if (number.front() != '0') return 10;
  if (number.size() < 3) return 8;
  const char marker = number[1] | 0x20;
  if (marker == 'x' && (digit_value(number[2]) < 16 || number[2] == '.')) return 16;
  return marker == 'b' && digit_value(number[2]) < 2 ? 2 : 8;
}

bool read_suffix(std::string_view suffix, IntegerLiteral& literal) {
  if (suffix.empty()) return true;
  literal.is_unsigned = true;
  if ((suffix.front() | 0x20) == 'u') {
    suffix.remove_prefix(1);
  } else if ((suffix.back() | 0x20) == 'u') {
    suffix.remove_suffix(1);
  } else {
    literal.is_unsigned = false;
  }
  if (suffix == "l" || suffix == "L") literal.long_count = 1;
  if (suffix == "ll" || suffix == "LL") literal.long_count = 2;
  return suffix.size() == literal.long_count;
}

std::string_view between_quotes(std::string_view spelling) {
  const std::size_t first = spelling.find(spelling.back()) + 1;
  return spelling.substr(first, spelling.size() - 1 - first);
}

/// Turns the text between a literal's quotes into the bytes of its elements.
class Transcoder {
 public:
  Transcoder(Encoding encoding, bool big_endian, Location location, Diagnostics& diagnostics,
             std::string& bytes)
      : unit_size_(unit_size(encoding)),
        big_endian_(big_endian),
        location_(location),
        diagnostics_(diagnostics),
        bytes_(bytes) {}

  void append(std::string_view text) {
    while (!text.empty()) {
      if (text.front() == '\\') {
        take_escape(text);
      } else if (unit_size_ == 1) {
        const std::string_view plain = text.substr(0, text.find('\\'));
        bytes_ += plain;
        text.remove_prefix(plain.size());
      } else if (const auto character = take_utf8(text)) {
        put_character(*character);
      } else {
        return diagnostics_.error(location_, "a wide literal must be valid UTF-8");
      }
    }
  }

 private:
  void take_escape(std::string_view& text) {
    constexpr std::string_view letters = "abeEfnrtv\\'\"?";
    constexpr std::string_view meanings = "\a\b\033\033\f\n\r\t\v\\'\"?";
    if (const auto character = take_universal_name(text)) return put_character(*character);

    text.remove_prefix(1);
    const char letter = text.front();
    if (digit_value(letter) < 8) return take_number(text, 8, 3);
    if (const std::size_t known = letters.find(letter); known != letters.npos) {
      text.remove_prefix(1);
      put_unit(meanings[known]);
    } else if (letter == 'x') {
      text.remove_prefix(1);
      take_number(text, 16, text.size());
    } else if (letter == 'u' || letter == 'U') {
      diagnostics_.error(location_, "incomplete or invalid universal character name");
    } else {
      diagnostics_.warning(location_, fmt::format("unknown escape sequence '\\{}'", letter));
    }
  }

  void take_number(std::string_view& text, unsigned base, std::size_t most_digits) {
    std::uint64_t value = 0;
    bool is_too_large = false;
    std::size_t count = 0;
    for (; count < std::min(most_digits, text.size()) && digit_value(text[count]) < base; ++count) {
      value = value * base + digit_value(text[count]);
      is_too_large |= value >> 8 * unit_size_ != 0;
    }
    text.remove_prefix(count);
    if (count == 0) diagnostics_.error(location_, "'\\x' is not followed by hexadecimal digits");
    if (is_too_large) diagnostics_.warning(location_, "escape sequence out of range");
    put_unit(value);
  }

  void put_character(char32_t character) {
    if (unit_size_ == 1) return append_utf8(character, bytes_);
    if (unit_size_ == 4) return put_unit(character);
    std::array<char16_t, 2> units{};
    char16_t* const end = boost::locale::utf::utf_traits<char16_t>::encode(character, units.data());
    std::for_each(units.data(), end, [this](char16_t unit) { put_unit(unit); });
  }

  void put_unit(std::uint32_t unit) {
    for (unsigned byte = 0; byte < unit_size_; ++byte) {
      bytes_ += static_cast<char>(unit >> 8 * (big_endian_ ? unit_size_ - 1 - byte : byte));
    }
  }

  unsigned unit_size_;
  bool big_endian_;
  Location location_;
  Diagnostics& diagnostics_;
  std::string& bytes_;
};

}  // namespace

Encoding encoding_of(std::string_view spelling) {
  switch (spelling.front()) {
    case 'u': return spelling[1] == '8' ? Encoding::utf8 : Encoding::utf16;
    case 'U': return Encoding::utf32;
    case 'L': return Encoding::wide;
    default: return Encoding::plain;
  }
}

bool is_floating_literal(std::string_view spelling) {
  const char exponent = base_of(spelling) == 16 ? 'p' : 'e';
  return std::any_of(spelling.begin(), spelling.end(),
                     [&](char character) { return character == '.' || (character | 0x20) == exponent; });
}

IntegerLiteral LiteralReader::integer(std::string_view spelling, Location location) const {
  const unsigned base = base_of(spelling);
  IntegerLiteral literal{.is_decimal = base == 10};
  std::size_t at = base == 16 || base == 2 ? 2 : 0;
  bool is_too_large = false;
  for (; at < spelling.size() && digit_value(spelling[at]) < base; ++at) {
    is_too_large |= __builtin_mul_overflow(literal.value, base, &literal.value);
    is_too_large |= __builtin_add_overflow(literal.value, digit_value(spelling[at]), &literal.value);
  }

  const std::string_view suffix = spelling.substr(at);
  if (read_suffix(suffix, literal)) {
    if (is_too_large) diagnostics_.warning(location, "integer constant is too large for its type");
  } else if (digit_value(suffix.front()) < 10) {
    diagnostics_.error(location, fmt::format("invalid digit '{}' in {} constant", suffix.front(),
                                             base == 8 ? "octal" : "binary"));
  } else {
    diagnostics_.error(location, fmt::format("invalid suffix '{}' on integer constant", suffix));
  }
  return literal;
}

std::int64_t LiteralReader::character(std::string_view spelling, Location location) const {
  const Encoding encoding = encoding_of(spelling);
  const std::string_view text = between_quotes(spelling);
  if (text.empty()) diagnostics_.error(location, "empty character constant");
  std::string bytes;
  Transcoder(encoding, /*big_endian=*/true, location, diagnostics_, bytes).append(text);

  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  const bool is_multi_character = encoding == Encoding::plain && bytes.size() > 1;
  const unsigned size = is_multi_character ? ir::byte_width(layout_.c_int) : unit_size(encoding);
  if (bytes.size() > size) {
    diagnostics_.warning(location, "character constant is too long for its type");
  } else if (is_multi_character) {
    diagnostics_.warning(location, "multi-character character constant", "multichar");
  }

  const bool is_signed = is_multi_character || (encoding == Encoding::plain && layout_.char_is_signed) ||
                         (encoding == Encoding::wide && layout_.wchar_is_signed);
  return is_signed ? sign_extend(value, 8 * size) : static_cast<std::int64_t>(zero_extend(value, 8 * size));
}

void LiteralReader::append_string(std::string_view spelling, Encoding encoding, Location location,
                                  std::string& bytes) const {
  Transcoder(encoding, layout_.big_endian, location, diagnostics_, bytes).append(between_quotes(spelling));
}

}  // namespace tessera::c
