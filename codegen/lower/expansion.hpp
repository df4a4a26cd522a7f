#pragma once

#include "codegen/select/coverage.hpp"
#include "codegen/symbols.hpp"

namespace tessera::codegen {

/// Rewrites the arithmetic that a description lacks into other operators, a wider type, or a call by libgcc's
/// name. Throws `InputError` where none of those helps.
void expand_uncovered(ir::Function& function, const Target& target, Coverage& coverage, Symbols& symbols);

}  // namespace tessera::codegen
