#include "frontend/qbe/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "support/suggestion.hpp"

namespace tessera::qbe {
namespace {

using enum TokenKind;

// clang-format off
constexpr auto spellings = std::to_array<std::string_view>({
    "b", "h", "w", "l", "s", "d", "sb", "ub", "sh", "uh", "z", "env",
    "export", "thread", "common", "section", "function", "type", "data", "align", "dbgfile",
    "call", "phi",
    "", "%", "@", "$", ":", "a string", "an integer", "a float",
    "+", "=", ",", "(", ")", "{", "}", "...", "the end of the line", "the end of the file",
});
// clang-format on
static_assert(spellings.size() == index(end) + 1);

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr auto is_name_part = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$._"))
    table[c] = true;
  return table;
}();

}  // namespace

std::string_view spelling(TokenKind kind) {
  return spellings[index(kind)];
}

Words::Words(Diagnostics& diagnostics) : diagnostics_(diagnostics) {
  for (const Operation& known : operations) names.intern(known.name);
  keywords.assign(operations.size(), operation);
  for (std::uint32_t kind = 0; kind < index(operation); ++kind) {
    const Name name = names.intern(spellings[kind]);
    keywords.resize(names.size());
    keywords[name] = static_cast<TokenKind>(kind);
  }
}

std::string Words::quoted(const Token& token) const {
  if (token.kind < operation) return fmt::format("'{}'", text(token));
  if (token.kind < string) return fmt::format("'{}{}'", spelling(token.kind), text(token));
  const bool is_punctuation = token.kind >= plus && token.kind < newline;
  return is_punctuation ? fmt::format("'{}'", spelling(token.kind)) : std::string(spelling(token.kind));
}

const std::vector<Token>& Lexer::next_definition() {
  tokens_.clear();
  bool is_function = false;
  for (int depth = 0;;) {
    const Token token = next_token();
    if (token.is(end)) break;
    if (token.is(newline) &&
        (!is_function || depth == 0 || tokens_.back().is(newline) || tokens_.back().is(l_brace))) {
      continue;
    }
    tokens_.push_back(token);
    is_function |= token.is(kw_function);
    if (token.is(l_brace)) ++depth;
    if (token.is(r_brace) && --depth <= 0) break;
  }
  tokens_.push_back({end, here()});
  return tokens_;
}

inline Token Lexer::next_token() {
  while (*next_ == ' ' || *next_ == '\t' || *next_ == '\r') ++next_;
  const Location location = here();
  const auto single = [&](TokenKind kind) {
    ++next_;
    return Token{kind, location};
  };
  const auto named = [&](TokenKind kind) {
    ++next_;
    return Token{kind, location, index(kind == global && *next_ == '"' ? string() : identifier())};
  };
  switch (*next_) {
    case '%': return named(temporary);
    case '@': return named(label);
    case '$': return named(global);
    case ':': return named(aggregate);
    case '\n': return single(newline);
    case ',': return single(comma);
    case '=': return single(equal);
    case '+': return single(plus);
    case '(': return single(l_paren);
    case ')': return single(r_paren);
    case '{': return single(l_brace);
    case '}': return single(r_brace);
    case '"': return {TokenKind::string, location, index(string())};
    case '#': next_ += std::strcspn(next_, "\n"); return {newline, location};
    case 's':
    case 'd':
      if (next_[1] == '_') return {TokenKind::floating, location, floating()};
      break;
    case '.':
      if (next_[1] != '.' || next_[2] != '.') break;
      next_ += 2;
      return single(ellipsis);
    default: break;
  }
  if (is_digit(*next_) || *next_ == '-') return {TokenKind::integer, location, integer()};
  if (is_name_part[static_cast<unsigned char>(*next_)])
    return keyword({operation, location, index(identifier())});
  if (is_finished()) return {end, location};
  words_.fail(location, "stray character {:?}", *next_);
}

Token Lexer::keyword(Token token) {
  if (token.bits < words_.keywords.size()) return {words_.keywords[token.name()], token.location, token.bits};
  std::vector<std::string_view> known;
  for (std::uint32_t name = 0; name < words_.keywords.size(); ++name)
    known.push_back(words_.names.text(Name{name}));
  words_.fail(token.location, "{} is no instruction or keyword{}", words_.quoted(token),
              suggestion(words_.text(token), known));
}

Name Lexer::identifier() {
  const char* const start = next_;
  const char* stop = start;
  while (is_name_part[static_cast<unsigned char>(*stop)]) ++stop;
  if (stop == start) words_.fail(here(), "expected a name after '{}'", start[-1]);
  next_ = stop;
  return words_.names.intern({start, stop});
}

Name Lexer::string() {
  const Location start = here();
  std::string bytes;
  for (++next_; *next_ != '"';) {
    const bool is_escaped = *next_ == '\\';
    next_ += is_escaped;
    if (is_finished() || *next_ == '\n') words_.fail(start, "this string does not end in its line");
    bytes += is_escaped ? escape() : *next_++;
  }
  ++next_;
  return words_.names.intern(bytes);
}

/// QBE hands its strings to GNU as, so these are the assembler's escapes.
char Lexer::escape() {
  constexpr std::string_view letters = "bfnrtv";
  constexpr std::string_view meanings = "\b\f\n\r\t\v";
  unsigned code = 0;
  if (is_digit(*next_)) {
    for (int count = 0; count < 3 && is_digit(*next_); ++count) code = code * 8 + (*next_++ - '0');
  } else if (*next_ == 'x' || *next_ == 'X') {
    ++next_;
    for (unsigned digit = 0; std::from_chars(next_, next_ + 1, digit, 16).ec == std::errc(); ++next_)
      code = code * 16 + digit;
  } else {
    const std::size_t letter = letters.find(*next_++);
    return letter == letters.npos ? next_[-1] : meanings[letter];
  }
  return static_cast<char>(code);
}

std::uint64_t Lexer::integer() {
  const Location start = here();
  const bool is_negative = *next_ == '-';
  std::uint64_t magnitude = 0;
  const auto [stop, failure] =
      std::from_chars(next_ + is_negative, source_.text.data() + source_.text.size(), magnitude);
  if (failure == std::errc::result_out_of_range) words_.fail(start, "this number does not fit in 64 bits");
  if (failure != std::errc()) words_.fail(start, "expected digits after '-'");
  next_ = stop;
  return is_negative ? -magnitude : magnitude;
}

std::uint64_t Lexer::floating() {
  const char* const digits = next_ + 2;
  char* stop = nullptr;
  const std::uint64_t bits = *next_ == 's' ? std::bit_cast<std::uint32_t>(std::strtof(digits, &stop))
                                           : std::bit_cast<std::uint64_t>(std::strtod(digits, &stop));
  if (stop == digits || *digits <= ' ') words_.fail(here(), "expected a number after '{}_'", *next_);
  next_ = stop;
  return bits;
}

}  // namespace tessera::qbe
