#pragma once

#include "opt/context.hpp"

namespace tessera::opt {

/// Of a function of the C library, by its name.
Effects effects_in_c_library(std::string_view name);
Effects effects_of(const Graph& graph, const Context& context);
/// Of a node that `writes` in the operator table.
Effects effects_of(const Node& node, const Graph& graph, const Context& context);

}  // namespace tessera::opt
