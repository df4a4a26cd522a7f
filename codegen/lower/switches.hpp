#pragma once

#include "codegen/forest.hpp"

namespace tessera::codegen {

struct SwitchCase {
  std::int64_t low;
  std::int64_t high;
  Label target;
};

/// Ends the current block with a binary search of the sorted cases, and a jump table for each dense run.
void lower_switch(Forest& forest, Tree value, std::span<const SwitchCase> cases, Label otherwise);

}  // namespace tessera::codegen
