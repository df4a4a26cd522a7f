#include "frontend/c/preprocess/scanner.hpp"

#include <utility>

#include "frontend/c/preprocess/unicode.hpp"

namespace tessera::c {
namespace {

using enum TokenKind;
using Spelling = std::pair<std::string_view, TokenKind>;

constexpr auto digraphs = std::to_array<Spelling>({{"<:", l_bracket},
                                                   {":>", r_bracket},
                                                   {"<%", l_brace},
                                                   {"%>", r_brace},
                                                   {"%:", hash},
                                                   {"%:%:", hash_hash}});

constexpr auto alternate_keywords = std::to_array<Spelling>({
    {"__alignof", kw_alignof},     {"__alignof__", kw_alignof},   {"__asm", kw_asm},
    {"__attribute", kw_attribute}, {"__complex", kw_complex},     {"__complex__", kw_complex},
    {"__const", kw_const},         {"__const__", kw_const},       {"__imag", kw_imag},
    {"__inline", kw_inline},       {"__inline__", kw_inline},     {"__real", kw_real},
    {"__restrict", kw_restrict},   {"__restrict__", kw_restrict}, {"__signed", kw_signed},
    {"__signed__", kw_signed},     {"__thread", kw_thread_local}, {"__typeof", kw_typeof},
    {"__volatile", kw_volatile},   {"__volatile__", kw_volatile},
});

/// The automaton that reads punctuators: a trie of their spellings. State 0 is the start, and means "stuck".
struct PunctuatorTrie {
  struct State {
    std::array<std::uint8_t, 256> next{};
    Spelling accepted{};  ///< Empty on the way from `.` to `...`, and from `%:` to `%:%:`.
  };

  constexpr PunctuatorTrie() {
    for (unsigned kind = index(l_paren); kind < index(identifier); ++kind) {
      add({token_spellings[kind], static_cast<TokenKind>(kind)});
    }
    for (const Spelling& digraph : digraphs) add(digraph);
  }

  constexpr void add(const Spelling& punctuator) {
    unsigned state = 0;
    for (const char character : punctuator.first) {
      std::uint8_t& next = states[state].next[character];
      if (next == 0) next = size++;
      state = next;
    }
    states[state].accepted = punctuator;
  }

  constexpr unsigned step(unsigned state, char character) const {
    return states[state].next[static_cast<unsigned char>(character)];
  }

  std::array<State, 64> states{};
  std::uint8_t size = 1;
};

constexpr PunctuatorTrie trie;

constexpr bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

constexpr auto word_bytes = [] {
  std::array<bool, 256> table{};
  for (char letter = 'a'; letter <= 'z'; ++letter) table[letter] = table[letter - 'a' + 'A'] = true;
  for (const char other : std::string_view("0123456789_$")) table[other] = true;
  return table;
}();

bool is_word_byte(char byte) {
  return word_bytes[static_cast<unsigned char>(byte)];
}

bool may_start_extended_character(char byte) {
  return byte == '\\' || (byte & 0x80) != 0;
}

/// Takes a character of an identifier that is written in UTF-8 or as a universal character name.
std::optional<char32_t> take_extended_character(const char*& at, const char* end) {
  if (!may_start_extended_character(*at)) return std::nullopt;
  std::string_view rest(at, end - at);
  const auto character = *at == '\\' ? take_universal_name(rest) : take_utf8(rest);
  if (!character || !is_identifier_character(*character)) return std::nullopt;
  at = rest.data();
  return character;
}

/// Whether a word and the character after it start a literal with a prefix.
inline bool opens_literal(std::string_view word, char next) {
  if (next != '"' && next != '\'') return false;
  return word == "L" || word == "u" || word == "U" || (word == "u8" && next == '"');
}

bool ends_in_exponent(const char* end) {
  const char last = end[-1] | 0x20;
  return last == 'e' || last == 'p';
}

}  // namespace

Scanner::Scanner(Interner& names, Standard standard) : names_(names) {
  for (unsigned kind = index(identifier) + 1; kind < token_kind_count; ++kind) {
    add_keyword(token_spellings[kind], static_cast<TokenKind>(kind));
  }
  for (const auto& [text, kind] : alternate_keywords) add_keyword(text, kind);
  if (standard.is_gnu) {
    add_keyword("asm", kw_asm);
    add_keyword("typeof", kw_typeof);
  }
  if (standard.year < 1999) {
    add_keyword("restrict", identifier);
    if (!standard.is_gnu) add_keyword("inline", identifier);
  }
  for (unsigned state = 0; state < trie.states.size(); ++state) {
    punctuator_names_.at(state) = name(trie.states[state].accepted.first);
  }
}

void Scanner::add_keyword(std::string_view spelling, TokenKind kind) {
  const Name keyword = name(spelling);
  word_kinds_.resize(names_.size(), identifier);
  word_kinds_[keyword] = kind;
}

inline const char* Scanner::finish(TokenKind kind, const char* first, const char* end, Token& token) {
  token.kind = kind;
  token.name = name({first, end});
  return end;
}

inline void Scanner::make_word(std::string_view spelling, Token& token) {
  token.name = name(spelling);
  token.kind = index(token.name) < word_kinds_.size() ? word_kinds_[token.name] : identifier;
}

inline const char* Scanner::scan_word(const char* first, const char* end, Token& token) {
  const char* at = first + 1;
  while (is_word_byte(*at)) ++at;
  if (may_start_extended_character(*at)) return scan_extended_word(first, end, token);
  if (opens_literal({first, at}, *at)) {
    return scan_quoted(first, at, end, token);
  }
  make_word({first, at}, token);
  return at;
}

inline const char* Scanner::scan_punctuator(const char* first, Token& token) const {
  const char* accepted_end = first;
  for (unsigned state = trie.step(0, *first); state != 0; state = trie.step(state, *first)) {
    ++first;
    if (trie.states[state].accepted.first.empty()) continue;
    token.kind = trie.states[state].accepted.second;
    token.name = punctuator_names_[state];
    accepted_end = first;
  }
  return accepted_end;
}

const char* Scanner::scan(const char* first, const char* end, Token& token) {
  if (is_word_byte(*first)) {
    return is_digit(*first) ? scan_number(first, end, token) : scan_word(first, end, token);
  }
  if (*first == '.' && is_digit(first[1])) return scan_number(first, end, token);
  if (trie.step(0, *first) != 0) return scan_punctuator(first, token);
  if (*first == '"' || *first == '\'') return scan_quoted(first, first, end, token);
  return scan_extended_word(first, end, token);
}

/// A word with characters beyond ASCII, or else one stray character.
const char* Scanner::scan_extended_word(const char* first, const char* end, Token& token) {
  std::string word;
  const char* at = first;
  while (true) {
    if (is_word_byte(*at)) {
      word += *at++;
    } else if (const auto character = take_extended_character(at, end)) {
      append_utf8(*character, word);
    } else {
      break;
    }
  }
  if (word.empty()) {
    std::string_view rest(first, end - first);
    return finish(stray, first, take_utf8(rest) ? rest.data() : first + 1, token);
  }
  make_word(word, token);
  return at;
}

const char* Scanner::scan_number(const char* first, const char* end, Token& token) {
  const char* at = first + 1;
  do {
    while (is_word_byte(*at) || *at == '.' || ((*at == '+' || *at == '-') && ends_in_exponent(at))) ++at;
  } while (take_extended_character(at, end));
  return finish(TokenKind::number, first, at, token);
}

const char* Scanner::scan_quoted(const char* first, const char* quote, const char* end, Token& token) {
  const char* const closing = find_closing_quote(quote, end);
  if (*closing != *quote) return finish(stray, first, closing[-1] == '\r' ? closing - 1 : closing, token);
  return finish(*quote == '"' ? TokenKind::string : character, first, closing + 1, token);
}

std::optional<Token> Scanner::token_of(const std::string& text, Location location) {
  Token token{.location = location};
  const char* const text_end = text.data() + text.size();
  if (scan(text.data(), text_end, token) != text_end || token.kind == stray) return std::nullopt;
  return token;
}

Token Scanner::number(std::uint64_t value, Location location) {
  return {.kind = TokenKind::number, .location = location, .name = name(std::to_string(value))};
}

Token Scanner::string(std::string_view text, Location location) {
  return {.kind = TokenKind::string, .location = location, .name = name(quoted(text))};
}

std::string Scanner::text(std::span<const Token> tokens) const {
  std::string joined;
  for (const Token& token : tokens) {
    if (token.follows_space && !joined.empty()) joined += ' ';
    joined += text(token);
  }
  return joined;
}

const char* find_closing_quote(const char* quote, const char* end) {
  const char* at = quote + 1;
  while (at != end && *at != *quote && *at != '\n') {
    const bool escapes = *at == '\\' && at + 1 != end && at[1] != '\n';
    at += escapes ? 2 : 1;
  }
  return at;
}

std::string quoted(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') literal += '\\';
    literal += byte == '\n' ? "\\n" : std::string_view(&byte, 1);
  }
  return literal + '"';
}

bool might_merge(TokenKind left_kind, std::string_view left, std::string_view right) {
  const char next = right.front();
  const bool continues_word = is_word_byte(next) || may_start_extended_character(next);
  if (is_word(left_kind)) return continues_word || opens_literal(left, next);
  if (left_kind == TokenKind::number) {
    return continues_word || next == '.' ||
           ((next == '+' || next == '-') && ends_in_exponent(&left.back() + 1));
  }
  if (!is_punctuator(left_kind)) return left_kind == stray && continues_word;
  if (left_kind == slash && (next == '/' || next == '*')) return true;
  if (left_kind == dot && is_digit(next)) return true;
  unsigned state = 0;
  for (const char byte : left) state = trie.step(state, byte);
  return trie.step(state, next) != 0;
}

}  // namespace tessera::c
