#include "frontend/c/preprocess/lexer.hpp"

#include <cstring>
#include <utility>

namespace tessera::c {
namespace {

/// `end` if the byte does not occur.
const char* find_byte(const char* first, const char* end, char byte) {
  const void* const found = std::memchr(first, byte, end - first);
  return found ? static_cast<const char*>(found) : end;
}

}  // namespace

Lexer::Lexer(const SourceFile& file, bool has_trigraphs, Scanner& scanner, Diagnostics& diagnostics)
    : lines_(file, has_trigraphs), scanner_(scanner), diagnostics_(diagnostics) {
  enter_next_stretch();
}

void Lexer::enter_next_stretch() {
  const std::string_view stretch = lines_.next_stretch();
  cursor_ = stretch.data();
  end_ = cursor_ + stretch.size();
}

inline void Lexer::pass_newline() {
  starts_line_ = true;
  if (++cursor_ == end_) enter_next_stretch();
}

const char* Lexer::line_end() const {
  return find_byte(cursor_, end_, '\n');
}

inline void Lexer::skip_blanks(bool crosses_lines) {
  while (true) {
    const char byte = *cursor_;
    if (byte > '/') return;
    if (byte == ' ') {
      const char* at = cursor_ + 1;
      while (*at == ' ') ++at;
      cursor_ = at;
    } else if (byte == '\n' && crosses_lines) {
      pass_newline();
    } else if (byte == '/' && cursor_[1] == '*') {
      skip_block_comment();
    } else if (byte == '/' && cursor_[1] == '/') {
      cursor_ = line_end();
    } else if (byte == '\t' || (byte > '\n' && byte <= '\r') || (byte == 0 && cursor_ != end_)) {
      ++cursor_;
    } else {
      return;
    }
    follows_space_ = true;
  }
}

/// Looks for the slash, which is much rarer in comments than the star.
void Lexer::skip_block_comment() {
  const Location start = location();
  cursor_ += 2;
  while (cursor_ != end_) {
    cursor_ = find_byte(cursor_ + 1, end_, '/');
    if (cursor_ == end_) {
      enter_next_stretch();
    } else if (cursor_[-1] == '*') {
      ++cursor_;
      return;
    }
  }
  diagnostics_.fatal(start, "unterminated comment");
}

inline void Lexer::take_token(Token& token) {
  token.follows_space = std::exchange(follows_space_, false);
  token.starts_line = std::exchange(starts_line_, false);
  token.location = location();
  if (cursor_ != end_) cursor_ = scanner_.scan(cursor_, end_, token);
}

void Lexer::next(Token& token) {
  skip_blanks(true);
  take_token(token);
}

inline void Lexer::next_in_line(Token& token) {
  skip_blanks(false);
  if (*cursor_ != '\n') take_token(token);
}

Token Lexer::next_in_line() {
  Token token;
  next_in_line(token);
  return token;
}

void Lexer::read_line(std::vector<Token>& tokens) {
  tokens.clear();
  do {
    next_in_line(tokens.emplace_back());
  } while (tokens.back().kind != TokenKind::end);
  tokens.pop_back();
}

Location Lexer::next_location_in_line() {
  skip_blanks(false);
  return location();
}

std::optional<std::string> Lexer::take_header_name() {
  skip_blanks(false);
  if (*cursor_ != '<' && *cursor_ != '"') return std::nullopt;
  const char* const limit = line_end();
  const char* const closing = find_byte(cursor_ + 1, limit, *cursor_ == '<' ? '>' : '"');
  if (closing == limit) return std::nullopt;
  return std::string(std::exchange(cursor_, closing + 1), closing + 1);
}

char Lexer::peek() {
  skip_blanks(true);
  return *cursor_;
}

void Lexer::skip_rest_of_line() {
  // Only a comment can carry a line on, and only a literal can hide a comment.
  const char* const limit = line_end();
  if (find_byte(cursor_, limit, '/') == limit) cursor_ = limit;

  for (skip_blanks(false); cursor_ != end_ && *cursor_ != '\n'; skip_blanks(false)) {
    if (*cursor_ == '"' || *cursor_ == '\'') {
      const char quote = *cursor_;
      cursor_ = find_closing_quote(cursor_, end_);
      if (*cursor_ != quote) return;
    }
    ++cursor_;
  }
}

bool Lexer::skip_to_directive() {
  while (true) {
    skip_rest_of_line();
    const char first = peek();
    if (first == 0) return false;
    if ((first == '#' || first == '%') && next_in_line().kind == TokenKind::hash) return true;
  }
}

}  // namespace tessera::c
