#include "frontend/c/parse/lookahead.hpp"

#include "frontend/c/sema/analysis.hpp"

namespace tessera::c {
namespace {

using enum TokenKind;

const Token* after_attributes(const Token* next) {
  while (next->kind == kw_attribute && next[1].kind == l_paren) next = after_group(next + 1);
  return next;
}

/// The end of a statement or a declaration, from a token `depth` braces inside it.
const Token* skip_construct(const Token* next, int depth) {
  for (; next->kind != end; ++next) {
    if (next->kind == l_brace) ++depth;
    if (next->kind == r_brace && --depth < 0) break;
    const bool may_end = next->kind == semicolon || (next->kind == r_brace && next[1].starts_line);
    if (depth == 0 && may_end && next[1].kind != kw_else) return next + 1;
  }
  return next;
}

}  // namespace

const Token* after_group(const Token* open) {
  int depth = 0;
  for (; open->kind != end; ++open) {
    if (open->kind == l_paren) ++depth;
    if (open->kind == r_paren && --depth == 0) return open + 1;
  }
  return open;
}

bool starts_specifiers(Analysis& analysis, const Token* next) {
  switch (next->kind) {
    case identifier: return analysis.shared.scopes.names_type(*next);
    case kw_struct:
    case kw_union:
    case kw_enum:
    case kw_typeof:
    case kw_alignas:
    case kw_attribute: return true;
    default: return is_specifier_keyword(next->kind);
  }
}

bool starts_parenthesized_type(Analysis& analysis, const Token* next) {
  return next->kind == l_paren && starts_specifiers(analysis, next + 1);
}

bool starts_cast(Analysis& analysis, const Token* next) {
  return starts_parenthesized_type(analysis, next) && after_group(next)->kind != l_brace;
}

bool starts_declaration(Analysis& analysis, const Token* next) {
  while (next->kind == kw_extension) ++next;
  const bool has_unknown_type = next->kind == identifier && next[1].kind == identifier;
  return starts_specifiers(analysis, next) || next->kind == kw_static_assert || has_unknown_type;
}

bool starts_bare_declarator(Analysis& analysis, const Token* next) {
  return analysis.shared.scopes.at_file_scope() &&
         (next->kind == identifier || next->kind == star || next->kind == l_paren);
}

bool starts_nested_declarator(Analysis& analysis, const Token* next) {
  if (next->kind != l_paren) return false;
  next = after_attributes(next + 1);
  if (next->kind != identifier) return next->kind == star || next->kind == l_paren || next->kind == l_bracket;
  return !analysis.shared.scopes.names_type(*next);
}

bool starts_identifier_list(Analysis& analysis, const Token* next) {
  return next->kind == identifier && (next[1].kind == comma || next[1].kind == r_paren) &&
         !analysis.shared.scopes.names_type(*next);
}

const Token* recover(Analysis& analysis, const Token* start, const Token* fault,
                     const std::string& expected) {
  Diagnostics& diagnostics = analysis.shared.diagnostics;
  if (fault->kind == end) {
    diagnostics.fatal(fault[-1].location, "expected " + expected + " at the end of the input");
  }

  const bool lacks_semicolon = expected.starts_with("';'") && fault->starts_line && fault > start;
  const std::string_view found = analysis.shared.program.names.text(fault->name);
  diagnostics.error((lacks_semicolon ? fault[-1] : *fault).location,
                    "expected " + expected + " before '" + std::string(found) + "'");
  int depth = 0;
  for (const Token* token = start; token != fault; ++token) {
    depth += (token->kind == l_brace ? 1 : 0) - (token->kind == r_brace ? 1 : 0);
  }
  if (lacks_semicolon && depth == 0 && fault->kind != l_brace) return fault;
  return std::max(skip_construct(fault, depth), start + 1);
}

}  // namespace tessera::c
