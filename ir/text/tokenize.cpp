#include <algorithm>
#include <utility>

#include "ir/text/syntax.hpp"

namespace tessera::ir::text {
namespace {

using enum TokenKind;

std::size_t name_end(std::string_view text, std::size_t first) {
  return std::find_if_not(text.begin() + first, text.end(), is_name_character) - text.begin();
}

/// 0 if the line ends before the closing quote.
std::size_t quoted_end(std::string_view text, std::size_t quote) {
  for (std::size_t at = quote + 1; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') return at + 1;
  }
  return 0;
}

std::size_t number_end(std::string_view text) {
  const std::size_t end = name_end(text, 1);
  const bool has_sign = end < text.size() && (text[end] == '+' || text[end] == '-');
  const char last = static_cast<char>(text[end - 1] | 0x20);
  return has_sign && (last == 'e' || last == 'p') ? name_end(text, end + 1) : end;
}

/// The kind and the length of the first token.
std::pair<TokenKind, std::size_t> scan(std::string_view text) {
  const char first = text.front();
  if (first == '\n') return {newline, 1};
  for (const TokenKind kind : {l_paren, r_paren, comma, colon, equal, arrow, ellipsis, l_brace, r_brace}) {
    if (text.starts_with(spelling(kind))) return {kind, spelling(kind).size()};
  }
  if (first == '-' || (first >= '0' && first <= '9')) return {number, number_end(text)};
  if (is_name_character(first)) return {word, name_end(text, 0)};
  if (first == '"' && quoted_end(text, 0) > 0) return {string, quoted_end(text, 0)};
  for (const TokenKind kind : {symbol, value, variable, slot, aggregate}) {
    if (first != spelling(kind).front()) continue;
    const std::size_t length = text.starts_with("@\"") ? quoted_end(text, 1) : name_end(text, 1);
    if (length > 1) return {kind, length};
  }
  return {stray, 1};
}

}  // namespace

std::vector<Token> tokenize(const SourceFile& source) {
  std::vector<Token> tokens;
  std::string_view rest = source.text;
  int open_parens = 0;
  const auto line_goes_on = [&] {
    if (tokens.empty() || open_parens > 0) return true;
    const TokenKind last = tokens.back().kind;
    return last == comma || last == equal || last == newline;
  };

  while (true) {
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\f")));
    if (rest.starts_with(';')) rest.remove_prefix(std::min(rest.size(), rest.find('\n')));
    if (rest.empty()) break;
    const auto [kind, length] = scan(rest);
    open_parens += (kind == l_paren) - (kind == r_paren);
    if (kind != newline || !line_goes_on()) {
      tokens.push_back({kind, source.location_of(rest.data()), rest.substr(0, length)});
    }
    rest.remove_prefix(length);
  }
  if (!line_goes_on()) tokens.push_back({newline, source.location_of(rest.data()), ""});
  tokens.push_back({end, source.location_of(rest.data()), ""});
  return tokens;
}

}  // namespace tessera::ir::text
