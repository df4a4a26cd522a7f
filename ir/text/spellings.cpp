#include "ir/text/spellings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "support/bits.hpp"

// <stdlib.h> declares these only to some compilers.
extern "C" __float128 strtof128(const char*, char**) noexcept;
extern "C" int strfromf128(char*, std::size_t, const char*, __float128) noexcept;

namespace tessera::ir::text {
namespace {

constexpr std::string_view escape_letters = "nt0\"\\";
constexpr std::string_view escaped_bytes{"\n\t\0\"\\", escape_letters.size()};

std::optional<std::uint64_t> parse_digits(std::string_view digits, int base) {
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (failure != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

std::optional<Bits> parse_integer(Type type, std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative);
  const auto magnitude = text.starts_with("0x") ? parse_digits(text.substr(2), 16) : parse_digits(text, 10);
  const std::uint64_t greatest = zero_extend(UINT64_MAX, bit_width(type));
  if (!magnitude || *magnitude > (is_negative ? greatest / 2 + 1 : greatest)) return std::nullopt;
  return integer_bits(type, is_negative ? -*magnitude : *magnitude);
}

/// Each type has its own function, since rounding twice can miss the nearest value.
WidestFloat read_float(Type type, const char* text, char** end) {
  switch (type) {
    case Type::f32: return std::strtof(text, end);
    case Type::f64: return std::strtod(text, end);
    case Type::f80: return std::strtold(text, end);
    default: return strtof128(text, end);
  }
}

}  // namespace

std::optional<Bits> parse_number(Type type, std::string_view text) {
  if (is_integer(type)) return parse_integer(type, text);
  const std::string terminated(text);
  char* end = nullptr;
  const WidestFloat value = read_float(type, terminated.c_str(), &end);
  return *end == 0 ? std::optional(float_bits(type, value)) : std::nullopt;
}

std::optional<std::string> print_number(Type type, Bits bits) {
  if (is_integer(type)) return std::to_string(static_cast<std::int64_t>(bits.low));
  std::array<char, 64> text{};
  for (int digits = 6; digits <= 36; ++digits) {
    strfromf128(text.data(), text.size(), fmt::format("%.{}g", digits).c_str(), float_value(type, bits));
    if (parse_number(type, text.data()) == bits) return text.data();
  }
  return std::nullopt;
}

std::optional<Bits> parse_encoding(Type type, std::string_view text) {
  if (!text.starts_with("0x") || text.size() - 2 > bit_width(type) / 4) return std::nullopt;
  text.remove_prefix(2);
  const std::size_t high_digits = text.size() - std::min<std::size_t>(text.size(), 16);
  const auto high = high_digits > 0 ? parse_digits(text.substr(0, high_digits), 16) : 0;
  const auto low = parse_digits(text.substr(high_digits), 16);
  return high && low ? std::optional(Bits{*low, *high}) : std::nullopt;
}

std::string print_encoding(Bits bits) {
  return bits.high == 0 ? fmt::format("{:#x}", bits.low) : fmt::format("{:#x}{:016x}", bits.high, bits.low);
}

std::optional<std::string> parse_string(std::string_view text) {
  text = text.substr(1, text.size() - 2);
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\') {
      bytes += text[at];
    } else if (const std::size_t letter = escape_letters.find(text[++at]); letter != text.npos) {
      bytes += escaped_bytes[letter];
    } else {
      const auto byte =
          text[at] == 'x' && at + 2 < text.size() ? parse_digits(text.substr(at + 1, 2), 16) : std::nullopt;
      if (!byte) return std::nullopt;
      bytes += static_cast<char>(*byte);
      at += 2;
    }
  }
  return bytes;
}

std::string print_string(std::string_view bytes) {
  std::string text = "\"";
  for (const char byte : bytes) {
    if (const std::size_t letter = escaped_bytes.find(byte); letter != bytes.npos) {
      text.append({'\\', escape_letters[letter]});
    } else if (byte >= ' ' && byte <= '~') {
      text += byte;
    } else {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return text + '"';
}

bool is_anonymous(std::string_view name) {
  return name.find_first_not_of("0123456789") == name.npos;
}

}  // namespace tessera::ir::text
