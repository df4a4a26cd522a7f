#pragma once

#include "frontend/c/lower/flow.hpp"
#include "frontend/c/lower/frame.hpp"
#include "frontend/c/lower/signatures.hpp"
#include "frontend/c/lower/symbols.hpp"

namespace tessera::c {

/// What the lowering of all functions shares.
struct LoweringState {
  const Program& program;
  ir::Module& module;
  Diagnostics& diagnostics;

  ir::Builder builder{module};
  Symbols symbols{program, module, diagnostics};
  Signatures signatures{program.types, module};
  Memory memory{program.types, builder};
  Frame frame{program, builder};
  Flow flow{builder};
};

/// The base of the classes that turn nodes of the tree into IR.
class Emitter {
 public:
  explicit Emitter(LoweringState& state)
      : types_(state.program.types),
        tree_(state.program.tree),
        builder_(state.builder),
        symbols_(state.symbols),
        signatures_(state.signatures),
        memory_(state.memory),
        frame_(state.frame),
        flow_(state.flow),
        marks_exact_sums_(state.program.marks_exact_sums) {}

 protected:
  Type type_of(ExprId id) const { return tree_[id].type; }
  const TypeInfo& info_of(ExprId id) const { return types_[tree_[id].type]; }

  const TypeTable& types_;
  const Tree& tree_;
  ir::Builder& builder_;
  Symbols& symbols_;
  Signatures& signatures_;
  Memory& memory_;
  Frame& frame_;
  Flow& flow_;
  bool marks_exact_sums_;
};

}  // namespace tessera::c
