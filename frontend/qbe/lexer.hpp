#pragma once

#include <fmt/core.h>

#include "frontend/qbe/operations.hpp"
#include "support/diagnostics.hpp"
#include "support/interner.hpp"

namespace tessera::qbe {

/// Its keywords come first, from `kw_b` to `kw_phi`.
enum class TokenKind : std::uint8_t {
  // clang-format off
  kw_b, kw_h, kw_w, kw_l, kw_s, kw_d, kw_sb, kw_ub, kw_sh, kw_uh, kw_z, kw_env,
  kw_export, kw_thread, kw_common, kw_section, kw_function, kw_type, kw_data, kw_align, kw_dbgfile,
  kw_call, kw_phi,
  operation, temporary, label, global, aggregate, string, integer, floating,
  plus, equal, comma, l_paren, r_paren, l_brace, r_brace, ellipsis, newline, end,
  // clang-format on
};

std::string_view spelling(TokenKind kind);

struct Token {
  TokenKind kind;
  Location location;
  /// A number's bits, or else the `Name` of its text, without sigil, quotes and escapes.
  std::uint64_t bits = 0;

  bool is(TokenKind wanted) const { return kind == wanted; }
  Name name() const { return static_cast<Name>(bits); }
  /// Of `operation`, `kw_call` and `kw_phi`.
  const Operation& operation() const { return operations[bits]; }
};

/// The names of a translation, and its way to complain.
class Words {
 public:
  /// The operations' names are interned first, and then the other keywords.
  explicit Words(Diagnostics& diagnostics);

  std::string_view text(const Token& token) const { return names.text(token.name()); }
  /// As it is written, in quotes.
  std::string quoted(const Token& token) const;

  template <class... Arguments>
  [[noreturn]] void fail(Location location, fmt::format_string<Arguments...> format,
                         Arguments&&... arguments) const {
    diagnostics_.fatal(location, fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  Interner names;
  IdVector<Name, TokenKind> keywords;

 private:
  Diagnostics& diagnostics_;
};

/// Lexes a file in portions, so that the tokens stay in the cache.
class Lexer {
 public:
  Lexer(const SourceFile& source, Words& words)
      : source_(source), words_(words), next_(source.text.c_str()) {}

  bool is_finished() const { return next_ == source_.text.data() + source_.text.size(); }
  /// The tokens up to the brace that closes a definition, and an `end`. They last until the next call.
  /// Only in a function's body are there newlines, and never two in a row.
  const std::vector<Token>& next_definition();

 private:
  Token next_token();
  Token keyword(Token token);
  Name identifier();
  Name string();
  char escape();
  std::uint64_t integer();
  std::uint64_t floating();
  Location here() const { return source_.location_of(next_); }

  const SourceFile& source_;
  Words& words_;
  const char* next_;
  std::vector<Token> tokens_;
};

}  // namespace tessera::qbe
