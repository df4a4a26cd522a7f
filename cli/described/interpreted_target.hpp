#pragma once

#include <memory>

#include "codegen/target.hpp"
#include "mdesc/grammar.hpp"

namespace tessera::cli {

/// The target that the generator would make of a machine's grammar, run straight from that grammar. Both
/// arguments must outlive it.
std::shared_ptr<const codegen::Target> interpret_description(const mdesc::Grammar& grammar,
                                                             const SourceFile& file);

}  // namespace tessera::cli
