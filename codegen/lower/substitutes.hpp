// Comparisons and changes of width from others of their kind. Calling conventions and switches need these
// too, so they are built as trees, and not as IR like the other expansions.
#pragma once

#include "codegen/select/coverage.hpp"

namespace tessera::codegen {

/// Whether `substitute` can stand in for an operator that the description does not cover.
bool has_substitute(ir::TypedOperator op, const Target& target, Coverage& coverage);

/// Each operand occurs once in the result, and a comparison stays a comparison.
Tree substitute(ir::TypedOperator op, Tree a, Tree b, Forest& forest, Coverage& coverage);

}  // namespace tessera::codegen
