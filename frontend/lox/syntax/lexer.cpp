#include "frontend/lox/syntax/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace tessera::lox {
namespace {

constexpr auto spellings = std::to_array<std::string_view>({
#define TOKEN(identifier, spelling) spelling,
#include "frontend/lox/syntax/tokens.def"
#undef TOKEN
});
constexpr auto keyword_count = static_cast<std::size_t>(TokenKind::identifier);

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

class Lexer {
 public:
  Lexer(std::string_view text, Interner& names) : next_(text.begin()), end_(text.end()), names_(names) {}

  std::vector<Token> run() {
    for (std::size_t number = 0; number < keyword_count; ++number) names_.intern(spellings[number]);
    std::vector<Token> tokens;
    while (tokens.empty() || tokens.back().kind != TokenKind::end_of_file) {
      skip_space();
      const char* const start = next_;
      if (const std::optional<TokenKind> kind = read_token()) {
        token_.kind = *kind;
        token_.line = line_;
        token_.text = {start, next_};
        tokens.push_back(std::exchange(token_, {}));
      } else if (token_.fault_line == 0) {
        token_.fault_line = line_;
        token_.fault_is_open_string = *start == '"';
      }
    }
    return tokens;
  }

 private:
  void skip_space() {
    while (true) {
      if (*next_ == '/' && next_[1] == '/') next_ = std::find(next_, end_, '\n');
      if (*next_ != ' ' && *next_ != '\t' && *next_ != '\r' && *next_ != '\n') return;
      if (*next_++ == '\n') ++line_;
    }
  }

  void skip(bool (*test)(char)) { next_ = std::find_if_not(next_, end_, test); }

  std::optional<TokenKind> read_token() {
    const char* const start = next_;
    if (next_ == end_) return TokenKind::end_of_file;
    if (is_digit(*next_)) {
      skip(is_digit);
      if (*next_ == '.' && is_digit(next_[1])) ++next_;
      skip(is_digit);
      return TokenKind::number;
    }
    if (is_in_word(*next_)) {
      skip(is_in_word);
      token_.name = names_.intern({start, next_});
      return static_cast<TokenKind>(std::min<std::size_t>(index(token_.name), keyword_count));
    }
    if (*next_++ == '"') {
      next_ = std::find(next_, end_, '"');
      line_ += std::count(start, next_, '\n');
      if (next_ == end_) return std::nullopt;
      ++next_;
      return TokenKind::string;
    }
    for (auto kind = static_cast<std::size_t>(TokenKind::l_paren); kind < spellings.size(); ++kind) {
      if (!std::string_view(start, end_).starts_with(spellings[kind])) continue;
      next_ = start + spellings[kind].size();
      return static_cast<TokenKind>(kind);
    }
    return std::nullopt;
  }

  const char* next_;
  const char* end_;
  Interner& names_;
  std::uint32_t line_ = 1;
  Token token_;
};

}  // namespace

std::string Token::fault_message() const {
  return fmt::format("[line {}] Error: {}\n", fault_line,
                     fault_is_open_string ? "Unterminated string." : "Unexpected character.");
}

std::vector<Token> tokenize(std::string_view text, Interner& names) {
  return Lexer(text, names).run();
}

}  // namespace tessera::lox
