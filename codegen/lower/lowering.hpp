#pragma once

#include <boost/container/small_vector.hpp>

#include "codegen/lower/block_graph.hpp"
#include "codegen/lower/cutting.hpp"
#include "codegen/lower/switches.hpp"
#include "codegen/select/coverage.hpp"
#include "codegen/target.hpp"

namespace tessera::codegen {

/// Turns a function into a forest. Variables become virtual registers; the target's modules take care of
/// calls and the stack pointer.
class Lowering {
 public:
  Lowering(Forest& forest, MachineFunction& machine, CallingConvention& convention, const Frame& frame,
           Coverage& coverage)
      : forest_(forest), machine_(machine), convention_(convention), frame_(frame), coverage_(coverage) {}

  void lower(const ir::Function& function);

 private:
  using Trees = boost::container::small_vector<Tree, 16>;

  struct Lowered {
    Tree tree = Tree::none;
    std::uint32_t size = 1;  ///< In nodes.
  };

  void enter();
  void pass_marks(std::uint32_t at);
  void make_slots();
  void start_block(ir::BlockId block);
  void lower_node(ir::Value value);
  Tree build(const ir::Node& node);
  void perform(ir::Value value, const ir::Node& node);
  void keep(ir::Value value, Tree tree);
  void keep_parameter(ir::Value value, Tree tree);

  Tree constant(const ir::Node& node);
  Tree address_of(ir::SymbolId symbol);
  Tree arithmetic(const ir::Node& node);
  Tree select(const ir::Node& node);
  void fence(ir::Op op);
  Tree compare_swap(const ir::Node& node);
  Tree allocate(const ir::Node& node);
  Tree aligned_up(Tree address, std::uint64_t alignment);
  void call(ir::Value value, const ir::Node& node);
  void jump(const ir::Node& node);
  void multiway(const ir::Node& node);

  Tree operand(const ir::Node& node, unsigned position) const { return values_[node.operand(position)].tree; }
  Trees list_of(const ir::Node& node) const;
  Reg register_of(ir::VariableId variable);
  Reg register_of_parameter(ir::Value parameter);
  Label label_of(ir::BlockId block) const { return Label{index(graph_.destination(block))}; }
  const ir::Module& module() const { return forest_.symbols().module(); }

  Forest& forest_;
  MachineFunction& machine_;
  CallingConvention& convention_;
  const Frame& frame_;
  Coverage& coverage_;
  BlockGraph graph_;
  Cutting cutting_;

  const ir::Function* function_ = nullptr;
  std::span<const ir::PositionMark> marks_;  ///< Those that lie ahead.
  IdVector<ir::Value, Lowered> values_;
  IdVector<ir::Value, Reg> parameter_registers_;
  IdVector<ir::VariableId, Reg> variable_registers_;
  IdVector<ir::SlotId, Tree> slot_addresses_;
  /// An empty block that every `jump_indirect` leads to and that leads to each of `named_labels_`. With it,
  /// the edges grow with the sum of the two and not with their product.
  Label dispatch_ = Label::none;
  std::vector<Label> named_labels_;
  std::vector<SwitchCase> cases_;
  bool has_left_ = false;  ///< By a tail call, so that the `ret` after it has nothing to do.
};

}  // namespace tessera::codegen
