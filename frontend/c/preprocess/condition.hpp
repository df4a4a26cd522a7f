#pragma once

#include <span>

#include "frontend/c/preprocess/literals.hpp"
#include "frontend/c/preprocess/scanner.hpp"

namespace tessera::c {

/// Whether the expression of an `#if` is not 0. Its macros are expanded, and its last token is of kind `end`.
/// A faulty one is reported, and false.
bool condition_holds(std::span<const Token> tokens, const Scanner& scanner, const LiteralReader& literals,
                     Diagnostics& diagnostics);

}  // namespace tessera::c
