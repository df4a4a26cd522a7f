#include "frontend/c/preprocess/unicode.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <utility>

namespace tessera::c {

namespace utf = boost::locale::utf;

std::optional<char32_t> take_utf8(std::string_view& text) {
  auto rest = text.begin();
  const utf::code_point character = utf::utf_traits<char>::decode(rest, text.end());
  if (!utf::is_valid_codepoint(character)) return std::nullopt;
  text.remove_prefix(rest - text.begin());
  return character;
}

std::optional<char32_t> take_universal_name(std::string_view& text) {
  if (!text.starts_with("\\u") && !text.starts_with("\\U")) return std::nullopt;
  const std::size_t length = text[1] == 'u' ? 6 : 10;
  if (text.size() < length) return std::nullopt;

  std::uint32_t character = 0;
  const char* const end = text.data() + length;
  if (std::from_chars(text.data() + 2, end, character, 16).ptr != end) return std::nullopt;
  const bool is_basic = character < 0xA0 && character != '$' && character != '@' && character != '`';
  if (is_basic || !utf::is_valid_codepoint(character)) return std::nullopt;
  text.remove_prefix(length);
  return character;
}

void append_utf8(char32_t character, std::string& text) {
  utf::utf_traits<char>::encode(character, std::back_inserter(text));
}

bool is_identifier_character(char32_t character) {
  static constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({
      {0xA8, 0xA8},     {0xAA, 0xAA},     {0xAD, 0xAD},     {0xAF, 0xAF},     {0xB2, 0xB5},
      {0xB7, 0xBA},     {0xBC, 0xBE},     {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x167F},
      {0x1681, 0x180D}, {0x180F, 0x1FFF}, {0x200B, 0x200D}, {0x202A, 0x202E}, {0x203F, 0x2040},
      {0x2054, 0x2054}, {0x2060, 0x218F}, {0x2460, 0x24FF}, {0x2776, 0x2793}, {0x2C00, 0x2DFF},
      {0x2E80, 0x2FFF}, {0x3004, 0x3007}, {0x3021, 0x302F}, {0x3031, 0xD7FF}, {0xF900, 0xFD3D},
      {0xFD40, 0xFDCF}, {0xFDF0, 0xFE44}, {0xFE47, 0xFFFD},
  });
  if (character > 0xFFFF) return character < 0xF0000 && (character & 0xFFFF) <= 0xFFFD;
  return std::any_of(ranges.begin(), ranges.end(), [&](const auto& range) {
    return range.first <= character && character <= range.second;
  });
}

}  // namespace tessera::c
