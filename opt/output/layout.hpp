#pragma once

#include "opt/analysis/loops.hpp"

namespace tessera::opt {

/// Each block stands after its dominator, and if it can, right after its likeliest predecessor. A loop's
/// blocks stand together, and the cold ones at the end.
std::vector<BlockId> lay_out(const Graph& graph, const Flow& flow, const Loops& loops,
                             const Profile& profile);

}  // namespace tessera::opt
