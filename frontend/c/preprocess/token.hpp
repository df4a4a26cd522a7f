#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/interner.hpp"
#include "support/source_files.hpp"

namespace tessera::c {

/// A digraph has the kind of the punctuator that it stands for, and `__const` that of `const`.
enum class TokenKind : std::uint8_t {
#define TOKEN(identifier, spelling) identifier,
#include "frontend/c/preprocess/tokens.def"
#undef TOKEN
};

inline constexpr std::array token_spellings{
#define TOKEN(identifier, spelling) std::string_view(spelling),
#include "frontend/c/preprocess/tokens.def"
#undef TOKEN
};
inline constexpr unsigned token_kind_count = token_spellings.size();

/// The usual spelling of a punctuator or a keyword; of any other kind, its description.
constexpr std::string_view spelling(TokenKind kind) {
  return token_spellings[index(kind)];
}

constexpr bool is_punctuator(TokenKind kind) {
  return kind >= TokenKind::l_paren && kind < TokenKind::identifier;
}

constexpr bool is_keyword(TokenKind kind) {
  return kind > TokenKind::identifier;
}

/// An identifier or a keyword. The preprocessor treats them alike.
constexpr bool is_word(TokenKind kind) {
  return kind >= TokenKind::identifier;
}

struct Token {
  TokenKind kind = TokenKind::end;
  bool follows_space = false;
  bool starts_line = false;
  bool is_painted = false;  ///< It names a macro that it must never expand to.
  /// A token of a macro's body has the place where the macro was used.
  Location location = Location::none;
  /// The spelling, with a literal's prefix, quotes and suffix. An identifier's is in UTF-8, without UCNs.
  Name name{};
};
static_assert(sizeof(Token) == 12);

}  // namespace tessera::c
