// The part of the expander that puts a call's arguments into a macro's body, and applies `#` and `##`.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/c/preprocess/expander.hpp"

namespace tessera::c {

/// Each piece yields at least one token: a placemarker stands for nothing.
void Expander::substitute(std::span<const Piece> pieces, Call& call, Tokens& out) {
  bool follows_paste = false;
  while (!pieces.empty()) {
    const Piece& piece = pieces.front();
    const std::size_t length = 1 + (piece.role == Piece::Role::optional ? piece.operand : 0);
    const std::size_t first = out.size();
    append_operand(pieces.first(length), follows_paste || piece.pastes_next, call, out);
    pieces = pieces.subspan(length);
    charge(out.size() - first, call.use);

    // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
    const bool is_variadic = call.macro.is_variadic && piece.role == Piece::Role::parameter &&
                             piece.operand + 1 == call.macro.parameters.size();
    if (follows_paste && is_variadic && out[first - 1].kind == TokenKind::comma) {
      if (call.omits_variadic) out[first - 1] = {.kind = TokenKind::placemarker};
    } else if (follows_paste) {
      paste(out, first, call.use);
    } else {
      out[first].follows_space = piece.token.follows_space;
    }
    follows_paste = piece.pastes_next;
  }
}

/// `pieces` is one piece, or a `__VA_OPT__` with its contents.
void Expander::append_operand(std::span<const Piece> pieces, bool is_pasted, Call& call, Tokens& out) {
  const Piece& piece = pieces.front();
  const std::size_t first = out.size();
  if (piece.role == Piece::Role::token) {
    out.push_back(piece.token);
    out.back().location = call.use.location;
    return;
  }
  if (piece.role == Piece::Role::parameter) {
    const std::span<const Token> argument = is_pasted || piece.is_stringified
                                                ? call.as_written(piece.operand)
                                                : expanded_argument(call, piece.operand);
    out.insert(out.end(), argument.begin(), argument.end());
  } else if (!expanded_argument(call, call.macro.parameters.size() - 1).empty()) {
    substitute(pieces.subspan(1), call, out);
  }

  if (piece.is_stringified) {
    const Token string = stringify(std::span(out).subspan(first), call.use);
    out.resize(first);
    out.push_back(string);
  } else if (out.size() == first) {
    out.push_back({.kind = TokenKind::placemarker});
  }
}

std::span<const Token> Expander::expanded_argument(Call& call, std::size_t position) {
  Argument& argument = call.arguments[position];
  if (!argument.is_expanded) {
    const std::span<const Token> written = call.as_written(position);
    const auto names_macro = [&](const Token& token) { return macros_.find(token.name) != nullptr; };
    if (std::none_of(written.begin(), written.end(), names_macro)) return written;
    argument.is_expanded = true;
    argument.expanded_first = call.expanded.size();
    expand_alone(written, call.expanded);
    argument.expanded_end = call.expanded.size();
  }
  return std::span(call.expanded)
      .subspan(argument.expanded_first, argument.expanded_end - argument.expanded_first);
}

Token Expander::stringify(std::span<const Token> tokens, const Token& use) {
  std::string text;
  bool follows_space = false;
  for (const Token& token : tokens) {
    follows_space |= token.follows_space;
    if (token.kind == TokenKind::placemarker) continue;
    if (std::exchange(follows_space, false) && !text.empty()) text += ' ';
    const bool is_literal = token.kind == TokenKind::string || token.kind == TokenKind::character;
    for (const char byte : scanner_.text(token)) {
      if (is_literal && (byte == '"' || byte == '\\')) text += '\\';
      text += byte;
    }
    charge(scanner_.text(token).size(), use);
  }

  if (const auto string = scanner_.token_of('"' + text + '"', use.location)) return *string;
  diagnostics_.error(use.location, fmt::format("'#' cannot make a string literal of {}", text));
  return scanner_.string(text, use.location);
}

/// Joins the token at `right` to the one before it.
void Expander::paste(Tokens& tokens, std::size_t right, const Token& use) {
  Token& left = tokens[right - 1];
  std::optional<Token> joined = left;
  if (left.kind == TokenKind::placemarker) {
    joined = tokens[right];
  } else if (tokens[right].kind != TokenKind::placemarker) {
    const std::string_view left_text = scanner_.text(left);
    const std::string_view right_text = scanner_.text(tokens[right]);
    charge(left_text.size() + right_text.size(), use);
    joined = scanner_.token_of(std::string(left_text).append(right_text), use.location);
    if (!joined) {
      return diagnostics_.error(
          use.location, fmt::format("pasting '{}' and '{}' does not give a token", left_text, right_text));
    }
  }
  joined->follows_space = left.follows_space;
  left = *joined;
  tokens.erase(tokens.begin() + right);
}

}  // namespace tessera::c
