#pragma once

#include "frontend/c/lower/emitter.hpp"

namespace tessera::c {

class ExpressionLowering;

/// Lowers calls, and the built-in functions that work on the stack.
class CallLowering : Emitter {
 public:
  CallLowering(LoweringState& state, ExpressionLowering& expressions)
      : Emitter(state), expressions_(expressions) {}

  /// An aggregate result goes to `destination` if there is one, else to a temporary.
  ir::Value call(const expr::Call& node, ir::Value destination = ir::Value::none);
  ir::Value intrinsic(const expr::Intrinsic& node, Type type);

 private:
  void push_argument(ExprId argument);
  ir::SignatureId signature(Type function, List<ExprId> arguments);
  ir::Value fetch(Type type, ir::Value list);

  ExpressionLowering& expressions_;
  std::vector<ir::Value> arguments_;  ///< Of all calls in progress.
  std::vector<Type> argument_types_;
};

}  // namespace tessera::c
