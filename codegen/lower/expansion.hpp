#pragma once

#include "codegen/select/coverage.hpp"
#include "codegen/symbols.hpp"

namespace tessera::codegen {

/// Whether the operator is one that `expand_uncovered` can rewrite.
constexpr bool is_arithmetic(ir::Op op) {
  return info(op).typing == ir::Typing::uniform || is_comparison(op) || is_conversion(op);
}

/// Rewrites the arithmetic that a description lacks into other operators, a wider type, or a call by libgcc's
/// name, and splits the values that no class holds. Throws `UncoveredOperator` where none of those helps.
void expand_uncovered(ir::Function& function, const Target& target, Coverage& coverage, Symbols& symbols);

}  // namespace tessera::codegen
