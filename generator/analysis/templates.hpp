#pragma once

#include "mdesc/grammar.hpp"

namespace tessera::generator {

/// Warns of each operand that a rule's assembly text, or its encoding, does not depend on though it must.
void check_templates(const mdesc::Grammar& grammar, Diagnostics& diagnostics);

}  // namespace tessera::generator
