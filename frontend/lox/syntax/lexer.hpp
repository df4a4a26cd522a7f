#pragma once

#include <string>
#include <vector>

#include "support/interner.hpp"

namespace tessera::lox {

enum class TokenKind : std::uint8_t {
#define TOKEN(identifier, spelling) identifier,
#include "frontend/lox/syntax/tokens.def"
#undef TOKEN
};

struct Token {
  TokenKind kind{};
  bool fault_is_open_string = false;
  Name name{};             ///< Of a word.
  std::uint32_t line = 0;  ///< Where it ends.
  /// Of the first text since the last token that is no token itself; 0 if there is none.
  std::uint32_t fault_line = 0;
  std::string_view text{};

  std::string fault_message() const;
};

/// `names` is empty, and a zero follows the text.
std::vector<Token> tokenize(std::string_view text, Interner& names);

/// A keyword is also a name.
constexpr Name name_of(TokenKind keyword) {
  return static_cast<Name>(keyword);
}

}  // namespace tessera::lox
