#pragma once

#include "frontend/c/lower/expressions.hpp"
#include "frontend/c/lower/positions.hpp"

namespace tessera::c {

/// Lowers functions and their statements.
class StatementLowering : Emitter {
 public:
  /// `positions` is null unless the module should record them.
  StatementLowering(LoweringState& state, Positions* positions)
      : Emitter(state), globals_(state.program.globals), expressions_(state, *this), positions_(positions) {}

  void lower_function(const FunctionDefinition& function);
  void lower(StmtId id);

 private:
  void receive_parameters(const FunctionDefinition& function);
  void receive(LocalId id, ir::Value argument);
  void name_label_blocks(const FunctionDefinition& function);
  void return_nothing();
  void mark_position(Location location);

  void lower(const stmt::Block& node);
  void lower(const stmt::Evaluate& node) { expressions_.discard(node.expression); }
  void lower(const stmt::If& node);
  void lower(const stmt::Loop& node);
  void lower(const stmt::Switch& node);
  void lower(const stmt::Label& node);
  void lower(const stmt::Goto& node);
  void lower(const stmt::ComputedGoto& node) { builder_.jump_indirect(expressions_.value(node.address)); }
  void lower(const stmt::Return& node);
  void lower(const stmt::Allocate& node);
  void lower(const stmt::Release& node);
  void lower_arm(const stmt::Arm& arm, ir::BlockId otherwise, ir::BlockId after);

  const IdVector<GlobalId, Global>& globals_;
  ExpressionLowering expressions_;
  Positions* positions_;
  Type result_{};
  std::vector<ir::Case> cases_;
};

}  // namespace tessera::c
