#pragma once

#include <vector>

#include "support/diagnostics.hpp"
#include "support/interner.hpp"

namespace tessera::pascal {

enum class TokenKind : std::uint8_t {
#define TOKEN(identifier, spelling) identifier,
#include "frontend/pascal/syntax/tokens.def"
#undef TOKEN
};

std::string_view spelling(TokenKind kind);

struct Token {
  TokenKind kind;
  Name name;  ///< Of a word, in lower case.
  Location location;
  std::uint32_t line;
  std::string_view text;
};

/// Reads up to the program's last `end.`. `names` is empty.
std::vector<Token> tokenize(const SourceFile& source, bool is_strict, Interner& names,
                            Diagnostics& diagnostics);

/// What a string literal stands for.
std::string characters_of(const Token& literal);

}  // namespace tessera::pascal
