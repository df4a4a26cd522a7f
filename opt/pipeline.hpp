#pragma once

#include "opt/context.hpp"

namespace tessera::opt {

/// What pays before a function is inlined.
void run_early_passes(Graph& graph, Context& context);
ir::Function run_late_passes(Graph graph, Context& context);

}  // namespace tessera::opt
