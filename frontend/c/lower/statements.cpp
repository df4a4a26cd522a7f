#include "frontend/c/lower/statements.hpp"

namespace tessera::c {

using ir::BlockId;
using ir::Value;

void StatementLowering::lower_function(const FunctionDefinition& function) {
  result_ = types_[function.type].base;
  builder_.begin_function(symbols_.define(function.global), signatures_.of(function.type));
  frame_.begin(function);
  flow_.begin(function);
  mark_position(globals_[function.global].location);
  receive_parameters(function);
  lower(function.body);
  if (flow_.is_reachable()) {
    mark_position(function.closing_brace);
    return_nothing();
  }
  name_label_blocks(function);
  builder_.end_function();
}

void StatementLowering::receive_parameters(const FunctionDefinition& function) {
  unsigned position = 0;
  for (const LocalId id : function.parameters) {
    if (!signatures_.is_omitted(tree_[id].type)) receive(id, builder_.parameter(position++));
  }
}

void StatementLowering::receive(LocalId id, Value argument) {
  const Type type = tree_[id].type;
  const Type carrier = signatures_.carrier(type);
  if (types_[carrier].is_scalar()) {
    Storage home = frame_.storage_of(id);
    home.type = carrier;
    memory_.store(home, argument);
  } else if (types_.alignment(type) > types_[type].alignment) {
    memory_.copy(frame_.storage_of(id), argument, type.plain());
  } else {
    frame_.place_at(id, argument);
  }
}

void StatementLowering::name_label_blocks(const FunctionDefinition& function) {
  for (std::size_t number = function.begin.labels; number < function.end.labels; ++number) {
    const auto label = static_cast<LabelId>(number);
    const GlobalId address = tree_.labels[label].address;
    if (address == GlobalId::none) continue;
    const BlockId block = flow_.block_of(label);
    // It may lie in a statement expression that was left out.
    if (!flow_.has_started(block)) flow_.start(block);
    builder_.name_block(block, symbols_.define(address));
  }
}

/// A caller that ignores the result is correct, and `main` then returns 0.
void StatementLowering::return_nothing() {
  if (signatures_.is_omitted(result_)) return builder_.ret();
  const ir::Type scalar = types_[result_].scalar;
  builder_.ret(scalar == ir::Type::none ? frame_.temporary(result_).address : builder_.constant(scalar, {}));
}

void StatementLowering::mark_position(Location location) {
  if (positions_ && location != Location::none) builder_.set_position(positions_->of(location));
}

void StatementLowering::lower(StmtId id) {
  const Stmt& statement = tree_[id];
  if (!flow_.is_reachable() && statement.entries == 0) return;
  mark_position(statement.location);
  const std::size_t temporary_count = frame_.temporary_count();
  std::visit([&](const auto& node) { lower(node); }, statement.node);
  frame_.release_temporaries(temporary_count);
}

void StatementLowering::lower(const stmt::Block& node) {
  for (const StmtId item : tree_.items[node.items]) lower(item);
}

void StatementLowering::lower_arm(const stmt::Arm& arm, BlockId otherwise, BlockId after) {
  mark_position(tree_[arm.condition].location);
  const auto* jump = tree_[arm.body].as<stmt::Goto>();
  if (jump && jump->exit == StmtId::none) {
    return expressions_.branch(arm.condition, flow_.block_of(jump->label), otherwise);
  }
  const BlockId body = flow_.new_block();
  expressions_.branch(arm.condition, body, otherwise);
  flow_.join(body);
  lower(arm.body);
  flow_.jump(after);
}

void StatementLowering::lower(const stmt::If& node) {
  const BlockId after = flow_.new_block();
  std::uint32_t remaining = node.arms.size + (node.otherwise == StmtId::none ? 0 : 1);
  for (const stmt::Arm& arm : tree_.arms[node.arms]) {
    const BlockId next = --remaining == 0 ? after : flow_.new_block();
    lower_arm(arm, next, after);
    flow_.join(next);
  }
  lower(node.otherwise);
  flow_.join(after);
}

/// The test stands at the bottom, so that a round costs one branch.
void StatementLowering::lower(const stmt::Loop& node) {
  const auto* constant =
      info_of(node.condition).is_integer() ? tree_[node.condition].as<expr::Constant>() : nullptr;
  const bool is_endless = node.condition == ExprId::none || (constant && constant->bits.low != 0);
  const bool repeats = is_endless || !constant;
  const BlockId body = flow_.new_block();
  const BlockId test = flow_.new_block();
  const BlockId after = flow_.block_of(node.break_label);

  if (node.tests_first && !is_endless) flow_.jump(test);
  if (repeats) flow_.start(body);
  lower(node.body);
  flow_.join(flow_.block_of(node.continue_label));
  mark_position(tree_[node.step].location);
  expressions_.discard(node.step);
  flow_.join(test);
  mark_position(tree_[node.condition].location);
  if (is_endless) {
    flow_.jump(body);
  } else if (repeats) {
    expressions_.branch(node.condition, body, after);
  }
  flow_.join(after);
}

void StatementLowering::lower(const stmt::Switch& node) {
  const BlockId after = flow_.block_of(node.break_label);
  if (flow_.is_reachable()) {
    const Value value = expressions_.value(node.value);
    cases_.clear();
    for (const stmt::Case& item : tree_.cases[node.cases]) {
      cases_.push_back({item.low, item.high, flow_.block_of(item.label)});
    }
    flow_.multiway(value, cases_,
                   node.default_label == LabelId::none ? after : flow_.block_of(node.default_label));
  }
  lower(node.body);
  flow_.join(after);
}

void StatementLowering::lower(const stmt::Label& node) {
  const BlockId block = flow_.block_of(node.label);
  if (tree_.labels[node.label].first_use != Location::none) {
    flow_.start(block);
  } else {
    flow_.join(block);
  }
}

void StatementLowering::lower(const stmt::Goto& node) {
  lower(node.exit);
  flow_.jump(flow_.block_of(node.label));
}

void StatementLowering::lower(const stmt::Return& node) {
  if (node.value != ExprId::none && !signatures_.is_omitted(result_)) {
    return builder_.ret(expressions_.aligned_value(node.value));
  }
  expressions_.discard(node.value);
  return_nothing();
}

void StatementLowering::lower(const stmt::Allocate& node) {
  memory_.store(frame_.storage_of(node.saved_stack), builder_.stack_save());
  const Value size = memory_.load(frame_.storage_of(types_[tree_[node.array].type].size_variable));
  builder_.set(frame_.array_pointer(node.array), builder_.allocate(size, frame_.alignment_of(node.array)));
}

void StatementLowering::lower(const stmt::Release& node) {
  builder_.stack_restore(memory_.load(frame_.storage_of(node.saved_stack)));
}

}  // namespace tessera::c
