#pragma once

#include "cli/target_test/case.hpp"
#include "cli/target_test/values.hpp"
#include "codegen/target.hpp"

namespace tessera::cli::target_test {

/// Lays out the case's state, and finds rows on which the tree is defined and its addresses lie in the area.
/// Returns whether there are any.
bool add_rows(Case& test, const codegen::Target& target, Random& random);

}  // namespace tessera::cli::target_test
