#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tessera::c {

/// Takes one character off the front of `text`. If that is no valid UTF-8, it takes and gives nothing.
std::optional<char32_t> take_utf8(std::string_view& text);

/// The same for a universal character name: `\uXXXX` or `\UXXXXXXXX`.
std::optional<char32_t> take_universal_name(std::string_view& text);

void append_utf8(char32_t character, std::string& text);

/// Whether Annex D of C11 lets a character beyond ASCII stand in an identifier.
bool is_identifier_character(char32_t character);

}  // namespace tessera::c
