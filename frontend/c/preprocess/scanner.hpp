#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "frontend/c/preprocess/options.hpp"
#include "frontend/c/preprocess/token.hpp"

namespace tessera::c {

/// Knows how tokens are spelled: makes them from text by longest match, and text from them.
class Scanner {
 public:
  Scanner(Interner& names, Standard standard);

  /// Gives `token` the kind and the name of the token at `first`, and returns its end. The text that ends at
  /// `end` ends in a newline or is followed by a 0.
  const char* scan(const char* first, const char* end, Token& token);

  /// The token that `text` spells, if it spells just one.
  std::optional<Token> token_of(const std::string& text, Location location);
  Token number(std::uint64_t value, Location location);
  /// The string literal whose value is `text`.
  Token string(std::string_view text, Location location);

  Name name(std::string_view text) { return names_.intern(text); }
  std::string_view text(Name name) const { return names_.text(name); }
  std::string_view text(const Token& token) const { return names_.text(token.name); }
  /// With one space wherever the source had any between them.
  std::string text(std::span<const Token> tokens) const;

 private:
  const char* scan_word(const char* first, const char* end, Token& token);
  const char* scan_extended_word(const char* first, const char* end, Token& token);
  const char* scan_number(const char* first, const char* end, Token& token);
  const char* scan_quoted(const char* first, const char* quote, const char* end, Token& token);
  const char* scan_punctuator(const char* first, Token& token) const;
  const char* finish(TokenKind kind, const char* first, const char* end, Token& token);
  void make_word(std::string_view spelling, Token& token);
  void add_keyword(std::string_view spelling, TokenKind kind);

  Interner& names_;
  IdVector<Name, TokenKind> word_kinds_;   ///< It ends with the last keyword.
  std::array<Name, 64> punctuator_names_;  ///< By the state that accepts them.
};

/// Where the literal that opens at `quote` closes, or else where its line ends.
const char* find_closing_quote(const char* quote, const char* end);

/// The string literal whose value is `text`.
std::string quoted(std::string_view text);

/// Whether `left` and `right` might be read as other tokens if nothing stood between them.
bool might_merge(TokenKind left_kind, std::string_view left, std::string_view right);

}  // namespace tessera::c
