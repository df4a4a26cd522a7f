// Every line of the text form is made of terms. The readers give them their meaning.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "support/diagnostics.hpp"
#include "support/id_vector.hpp"

namespace tessera::ir::text {

enum class TokenKind : std::uint8_t {
  // The atoms
  word,
  number,
  string,
  symbol,
  value,
  variable,
  slot,
  aggregate,
  ellipsis,
  // Punctuation
  arrow,
  l_paren,
  r_paren,
  l_brace,
  r_brace,
  comma,
  colon,
  equal,
  newline,
  stray,
  end,
};

/// Of a name, its first character.
constexpr std::string_view spelling(TokenKind kind) {
  constexpr std::array spellings{"",  "",  "\"", "@", "%", "$", "&", "#",   "...", "->",
                                 "(", ")", "{",  "}", ",", ":", "=", "\\n", "",    ""};
  return spellings.at(index(kind));
}

constexpr bool is_name_character(char character) {
  const char lower = static_cast<char>(character | 0x20);
  return (lower >= 'a' && lower <= 'z') || (character >= '0' && character <= '9') || character == '_' ||
         character == '.';
}

struct Token {
  TokenKind kind;
  Location location;
  std::string_view text;
};

/// `head(operands) -> results: annotation`, where all but the head is optional.
struct Term {
  Token head{};
  bool has_parens = false;
  std::vector<Term> operands{};
  std::vector<Term> results{};
  std::vector<Term> annotation{};  ///< At most one.

  bool is(TokenKind kind) const { return head.kind == kind; }
  bool is(std::string_view word) const { return head.kind == TokenKind::word && head.text == word; }
};

/// `terms = values`, `terms:` or `terms { body }`.
struct Line {
  std::vector<Term> terms{};
  std::vector<Term> values{};
  bool is_label = false;
  bool has_body = false;
  std::vector<Line> body{};
};

/// The last token is of kind `end`. A line goes on inside parentheses, and after a comma or an `=`.
std::vector<Token> tokenize(const SourceFile& source);

/// Throws `ReportedError` at the first mistake.
std::vector<Line> parse_lines(const std::vector<Token>& tokens, Diagnostics& diagnostics);

}  // namespace tessera::ir::text
