#pragma once

#include "ir/function.hpp"

namespace tessera::ir {

/// The type that a node asks of an operand in `Node::in`; `none` where any integer will do.
constexpr Type operand_type(const Node& node, unsigned position, Type pointer) {
  switch (info(node.op).typing) {
    case Typing::uniform: return node.type;
    case Typing::choice: return position == 0 ? Type::none : node.type;
    case Typing::test: return Type::none;
    case Typing::store: return position == 0 ? pointer : node.source;
    case Typing::exchange: return position == 0 ? pointer : node.type;
    case Typing::load:
    case Typing::addresses:
    case Typing::call: return pointer;
    default: return node.source;
  }
}

}  // namespace tessera::ir
