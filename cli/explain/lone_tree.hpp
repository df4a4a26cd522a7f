#pragma once

#include "cli/explain/typed_tree.hpp"
#include "codegen/target.hpp"

namespace tessera::cli {

/// A module and a target that make the back end compile one tree and nothing else. The target has a frame and
/// a calling convention of its own, so a description needs no C++ for it.
struct LoneTree {
  /// The tree must outlive it.
  LoneTree(const TypedTree& tree, unsigned goal, const codegen::Target& machine);

  ir::Module module;
  codegen::Target target;
};

}  // namespace tessera::cli
