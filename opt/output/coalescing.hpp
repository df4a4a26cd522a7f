#pragma once

#include "opt/analysis/loops.hpp"

namespace tessera::opt {

/// By node: its variable, or `none`. Each parameter but the entry's gets a new one, and shares it with as
/// many of its arguments as are never live together with it or with each other.
IdVector<Value, ir::VariableId> coalesce(Graph& graph, const Flow& flow, const Frequencies& frequencies);

}  // namespace tessera::opt
