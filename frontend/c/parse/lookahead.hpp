// What the grammar must know of the tokens ahead to choose a production without backtracking.
#pragma once

#include <string>

#include "frontend/c/preprocess/token.hpp"

namespace tessera::c {

struct Analysis;

constexpr bool is_qualifier(TokenKind kind) {
  return kind == TokenKind::kw_const || kind == TokenKind::kw_volatile || kind == TokenKind::kw_restrict ||
         kind == TokenKind::kw_atomic;
}

/// A declaration specifier that is one word.
constexpr bool is_specifier_keyword(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case kw_typedef:
    case kw_extern:
    case kw_static:
    case kw_auto:
    case kw_register:
    case kw_thread_local:
    case kw_inline:
    case kw_noreturn:
    case kw_void:
    case kw_bool:
    case kw_char:
    case kw_short:
    case kw_int:
    case kw_long:
    case kw_int128:
    case kw_float:
    case kw_double:
    case kw_signed:
    case kw_unsigned:
    case kw_complex:
    case kw_imaginary:
    case kw_auto_type: return true;
    default: return is_qualifier(kind);
  }
}

/// The token after the parenthesis that closes the one at `open`, or the end.
const Token* after_group(const Token* open);

/// A parenthesis and a type name.
bool starts_parenthesized_type(Analysis& analysis, const Token* next);
/// A parenthesised type name that opens no compound literal.
bool starts_cast(Analysis& analysis, const Token* next);
bool starts_specifiers(Analysis& analysis, const Token* next);
/// In a block, where a statement could stand as well.
bool starts_declaration(Analysis& analysis, const Token* next);
/// A declaration that leaves out its specifiers, as only one at file scope may.
bool starts_bare_declarator(Analysis& analysis, const Token* next);
/// A parenthesis that groups an abstract declarator, and so opens no parameter list.
bool starts_nested_declarator(Analysis& analysis, const Token* next);
/// The parameters of an old-style definition.
bool starts_identifier_list(Analysis& analysis, const Token* next);

/// Reports a syntax error in the statement or declaration at `start`, and gives the token after that.
const Token* recover(Analysis& analysis, const Token* start, const Token* fault, const std::string& expected);

}  // namespace tessera::c
