#pragma once

#include "opt/scalar/node_maker.hpp"

namespace tessera::opt {

/// A simpler value for a pure node, or `none`. Its operands are as simple as they get, not all constants, and
/// a constant one stands second if it can.
Value rewrite(const Node& node, NodeMaker& maker);

}  // namespace tessera::opt
