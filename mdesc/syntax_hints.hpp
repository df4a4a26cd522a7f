#pragma once

#include <array>
#include <string_view>

#include "mdesc/syntax.hpp"

namespace tessera::mdesc::syntax {

inline constexpr std::array<std::string_view, 24> reserved_words{
    "asm",       "class",   "clobber", "cost",    "def",     "early",    "enc",      "fix",
    "for",       "if",      "list",    "machine", "operand", "operator", "peephole", "record",
    "registers", "rewrite", "role",    "table",   "temp",    "tie",      "types",    "view"};

/// The message for a parser that wanted something else at `where`.
inline Mistake plain_syntax_error(const SourceFile& file, const char* where, const std::string& wanted) {
  return {file.location_of(where), "expected " + wanted};
}

/// The same for a description. It knows misspelt keywords, and the habits that people bring from other
/// notations.
Mistake syntax_error(const SourceFile& file, const char* where, const std::string& wanted);

}  // namespace tessera::mdesc::syntax
