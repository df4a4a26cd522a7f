#include "frontend/pascal/syntax/lexer.hpp"

#include <algorithm>
#include <array>

namespace tessera::pascal {
namespace {

using enum TokenKind;

constexpr auto spellings = std::to_array<std::string_view>({
#define TOKEN(identifier, spelling) spelling,
#include "frontend/pascal/syntax/tokens.def"
#undef TOKEN
});
constexpr auto reserved_count = static_cast<std::size_t>(identifier);

constexpr char lowered(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
}

constexpr bool is_letter(char c) {
  return (lowered(c) >= 'a' && lowered(c) <= 'z') || c == '_';
}

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// It relies on the zero that ends the text.
class Lexer {
 public:
  Lexer(const SourceFile& source, bool is_strict, Interner& names, Diagnostics& diagnostics)
      : source_(source), is_strict_(is_strict), names_(names), diagnostics_(diagnostics) {}

  std::vector<Token> run() {
    for (std::size_t number = 0; number < reserved_count; ++number) names_.intern(spellings[number]);
    std::vector<Token> tokens;
    tokens.reserve(source_.text.size() / 6);
    for (bool has_ended = false; !has_ended && skip_space();) {
      const char* const start = next_;
      const TokenKind kind = read_token();
      has_ended = kind == dot && !tokens.empty() && tokens.back().kind == kw_end;
      tokens.push_back({kind, name_, source_.location_of(start), line_, {start, next_}});
    }
    tokens.push_back({end_of_file, {}, source_.location_of(next_), line_, {}});
    return tokens;
  }

 private:
  [[noreturn]] void fail(const char* place, std::string_view message) const {
    diagnostics_.fatal(source_.location_of(place), message);
  }

  bool take(char c) {
    if (*next_ != c) return false;
    ++next_;
    return true;
  }

  /// False at the end of the text.
  bool skip_space() {
    while (next_ != end_) {
      if (*next_ == ' ' || (*next_ >= '\t' && *next_ <= '\r')) {
        line_ += *next_++ == '\n' ? 1 : 0;
      } else if (*next_ == '{' || (*next_ == '(' && next_[1] == '*')) {
        skip_comment();
      } else if (*next_ == '/' && next_[1] == '/') {
        if (is_strict_) fail(next_, "ISO 7185 has no '//' comments");
        next_ = std::find(next_, end_, '\n');
      } else {
        return true;
      }
    }
    return false;
  }

  /// Either closing bracket ends either kind of comment.
  void skip_comment() {
    const char* const start = next_;
    for (next_ += *next_ == '{' ? 1 : 2; next_ != end_;) {
      const char c = *next_++;
      if (c == '}' || (c == '*' && take(')'))) return;
      line_ += c == '\n' ? 1 : 0;
    }
    fail(start, "this comment does not end");
  }

  TokenKind read_token() {
    if (is_letter(*next_)) return read_word();
    if (is_digit(*next_)) return read_number();
    switch (*next_++) {
      case '\'': return read_string();
      case '+': return plus;
      case '-': return minus;
      case '*': return star;
      case '/': return slash;
      case '=': return equal;
      case '<': return take('>') ? unequal : take('=') ? less_or_equal : less;
      case '>': return take('=') ? greater_or_equal : greater;
      case '[': return l_bracket;
      case ']': return r_bracket;
      case '(': return take('.') ? l_bracket : l_paren;
      case ')': return r_paren;
      case '.': return take('.') ? dots : take(')') ? r_bracket : dot;
      case ',': return comma;
      case ':': return take('=') ? becomes : colon;
      case ';': return semicolon;
      case '^':
      case '@': return caret;
      default: fail(next_ - 1, "this character can stand only in a string or a comment");
    }
  }

  TokenKind read_word() {
    word_.clear();
    for (; is_letter(*next_) || is_digit(*next_); ++next_) {
      if (is_strict_ && *next_ == '_') fail(next_, "ISO 7185 has no '_' in names");
      word_.push_back(lowered(*next_));
    }
    name_ = names_.intern(word_);
    return index(name_) < reserved_count ? static_cast<TokenKind>(index(name_)) : identifier;
  }

  TokenKind read_number() {
    const auto skip_digits = [&](const char* first) { next_ = std::find_if_not(first, end_, is_digit); };
    skip_digits(next_);
    const char* const end_of_integer = next_;
    if (*next_ == '.' && is_digit(next_[1])) skip_digits(next_ + 1);
    if (lowered(*next_) == 'e') {
      const char* const exponent = next_ + (next_[1] == '+' || next_[1] == '-' ? 2 : 1);
      if (is_digit(*exponent)) skip_digits(exponent);
    }
    if (is_strict_ && is_letter(*next_)) fail(next_, "a space must stand between a number and a word");
    return next_ == end_of_integer ? integer_literal : real_literal;
  }

  TokenKind read_string() {
    const char* const start = next_ - 1;
    do {
      next_ = std::find_if(next_, end_, [](char c) { return c == '\'' || c == '\n'; });
      if (!take('\'')) fail(start, "this string does not end in its line");
    } while (take('\''));
    if (is_strict_ && next_ == start + 2) fail(start, "ISO 7185 has no empty strings");
    return string_literal;
  }

  const SourceFile& source_;
  bool is_strict_;
  Interner& names_;
  Diagnostics& diagnostics_;
  const char* next_ = source_.text.data();
  const char* end_ = next_ + source_.text.size();
  std::uint32_t line_ = 1;
  std::string word_;
  Name name_{};
};

}  // namespace

std::string_view spelling(TokenKind kind) {
  return spellings[static_cast<std::size_t>(kind)];
}

std::vector<Token> tokenize(const SourceFile& source, bool is_strict, Interner& names,
                            Diagnostics& diagnostics) {
  return Lexer(source, is_strict, names, diagnostics).run();
}

std::string characters_of(const Token& literal) {
  std::string characters;
  for (std::size_t at = 1; at + 1 < literal.text.size(); at += literal.text[at] == '\'' ? 2 : 1)
    characters.push_back(literal.text[at]);
  return characters;
}

}  // namespace tessera::pascal
