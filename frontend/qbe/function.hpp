#pragma once

#include "frontend/qbe/body.hpp"
#include "ir/builder.hpp"

namespace tessera::qbe {

/// Turns bodies into functions of the module, and checks the types of their operands.
class FunctionBuilder {
 public:
  FunctionBuilder(ir::Module& module, const Definitions& definitions, const Words& words)
      : out_(module), definitions_(definitions), words_(words) {}

  void build(const Body& body);

 private:
  /// Where a temporary is. If it is the address of a cell that needs none, `variable` is the cell.
  struct Place {
    ir::Value value = ir::Value::none;
    ir::VariableId variable = ir::VariableId::none;
    bool is_cell = false;
  };

  ir::SignatureId signature_of(const Instruction& instruction, std::span<const Operand> arguments);
  void enter();
  void build_block(LabelId id);
  void build_jump(const Instruction& instruction);
  void build_return(std::span<const Operand> operands);
  /// Gives `none` if there is no value to assign.
  ir::Value compute(const Instruction& instruction);
  ir::Value shift(ir::Op op, ir::Type type, std::span<const Operand> operands);
  ir::Value allocate(const Instruction& instruction, const Operand& size);
  ir::Value load(ir::Type type, const Operand& address);
  void store(const Operand& address, ir::Value value);
  ir::Value call(const Instruction& instruction);
  ir::Value new_aggregate(ir::AggregateId id);

  ir::Value value_of(const Operand& operand, ir::Type type);
  ir::VariableId cell_at(const Operand& address) const;
  void assign(TemporaryId id, ir::Value value, bool is_signed = false);

  ir::Builder out_;
  const Definitions& definitions_;
  const Words& words_;
  const Body* body_ = nullptr;
  LabelId block_ = LabelId::none;
  IdVector<TemporaryId, Place> places_;
  IdVector<LabelId, ir::BlockId> blocks_;
  std::vector<ir::Value> arguments_;
};

}  // namespace tessera::qbe
