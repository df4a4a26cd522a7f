#pragma once

#include "mdesc/grammar.hpp"

namespace tessera::generator {

/// Reports as errors the constraints that no choice of registers meets, within one rule or between a rule and
/// those of its operands.
void check_constraints(const mdesc::Grammar& grammar, Diagnostics& diagnostics);

}  // namespace tessera::generator
