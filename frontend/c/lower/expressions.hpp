#pragma once

#include "frontend/c/lower/calls.hpp"

namespace tessera::c {

class StatementLowering;

/// Lowers an expression for its value, its storage, its effects or a branch. Operators that lean to the left
/// are walked in a loop, so their number is not limited.
class ExpressionLowering : Emitter {
 public:
  ExpressionLowering(LoweringState& state, StatementLowering& statements)
      : Emitter(state), statements_(statements), calls_(state, *this) {}

  /// The address of an aggregate; none for `void`.
  ir::Value value(ExprId id);
  /// Like `value`, but an aggregate that a packed struct misplaces is copied.
  ir::Value aligned_value(ExprId id);
  void discard(ExprId id);
  void branch(ExprId id, ir::BlockId if_true, ir::BlockId if_false);
  /// The address of a copy of an aggregate, which nothing else changes.
  ir::Value snapshot(ExprId id);

 private:
  Storage storage(ExprId id);
  void initialize(const expr::Initialize& node);
  void initialize_part(LocalId local, const Element& element);

  // The value of each kind of node
  template <class Lvalue>
  ir::Value lower(const Lvalue& node, ExprId id);
  ir::Value lower(const expr::Constant& node, ExprId id);
  ir::Value lower(const expr::AddressConstant& node, ExprId id);
  ir::Value lower(const expr::AddressOf& node, ExprId id);
  ir::Value lower(const expr::Cast& node, ExprId id);
  ir::Value lower(const expr::Unary& node, ExprId id);
  ir::Value lower(const expr::Binary& node, ExprId id);
  ir::Value lower(const expr::Logical& node, ExprId id);
  ir::Value lower(const expr::Conditional& node, ExprId id);
  ir::Value lower(const expr::Comma& node, ExprId id);
  ir::Value lower(const expr::Assign& node, ExprId id);
  ir::Value lower(const expr::Update& node, ExprId id);
  ir::Value lower(const expr::Call& node, ExprId id);
  ir::Value lower(const expr::Statements& node, ExprId id);
  ir::Value lower(const expr::Intrinsic& node, ExprId id);
  ir::Value lower(const expr::Pair& node, ExprId id);
  ir::Value lower(const expr::Fence& node, ExprId id);
  ir::Value lower(const expr::CompareSwap& node, ExprId id);

  ir::Value operator_chain(ExprId id);
  ExprId first_operand(ExprId id) const;
  ir::Value arithmetic(ir::Op op, Type type, ir::Value a, ir::Value b);
  ir::Value apply_operator(const Expr& node, ir::Value first);
  ir::Value convert(ir::Value value, Type from, Type to);
  ir::Value is_nonzero(ir::Value value);
  ExprId discard_all_but_last(ExprId comma);
  template <class IfTrue, class IfFalse>
  void choose(ExprId condition, IfTrue lower_if_true, IfFalse lower_if_false);

  ExprId tested_operand(ExprId id, bool& is_negated) const;
  void branch_on_chain(ExprId id, bool is_and, ir::BlockId if_true, ir::BlockId if_false);
  ExprId take_pending();

  StatementLowering& statements_;
  CallLowering calls_;
  std::vector<ExprId> pending_;  ///< What remains of all chains in progress.
};

}  // namespace tessera::c
