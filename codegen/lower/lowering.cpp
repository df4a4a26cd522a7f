#include "codegen/lower/lowering.hpp"

#include <fmt/core.h>

#include "codegen/lower/memory.hpp"

namespace tessera::codegen {
namespace {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

/// Bounds the selector's recursion, and how long a tree keeps its operands in registers.
constexpr std::uint32_t tree_size_limit = 64;
constexpr float least_frequency = 1e-6F;

}  // namespace

void Lowering::lower(const ir::Function& function) {
  function_ = &function;
  graph_.analyse(function);
  cutting_.analyse(function, graph_.blocks());
  values_.resize(std::max(values_.size(), function.nodes.size()));
  parameter_registers_.clear();
  variable_registers_.assign(function.variables.size(), Reg::none);

  marks_ = function.positions;
  const auto known =
      std::ranges::find_if(marks_, [](const ir::PositionMark& mark) { return mark.position.line != 0; });
  if (known != marks_.end()) machine_.positions.push_back(known->position);

  named_labels_.clear();
  for (const ir::Block& block : function.blocks) {
    const Label label = machine_.label_symbols.add(block.symbol);
    if (block.symbol != ir::SymbolId::none) named_labels_.push_back(label);
    if (function.blocks[function.order[0]].frequency > 0)
      machine_.frequencies.add(std::max(block.frequency, least_frequency));
  }
  dispatch_ = forest_.new_label();
  bool is_dispatch_placed = false;

  for (const ir::BlockId id : graph_.blocks()) {
    const ir::Block& block = function.blocks[id];
    if (id == function.order[0]) {
      enter();
    } else {
      if (block.symbol != ir::SymbolId::none && !std::exchange(is_dispatch_placed, true)) {
        forest_.start(dispatch_);
        forest_.link_to(named_labels_);
      }
      start_block(id);
    }
    for (std::uint32_t at = block.first; at < block.end; ++at) {
      if (!marks_.empty()) pass_marks(at);
      lower_node(Value{at});
    }
  }
  for (const ir::BlockId id : graph_.stranded()) {
    forest_.start(Label{index(id)});
    forest_.trap();
  }
  forest_.finish();
}

/// A tree has the position of its root. Code from an unknown place counts as part of what stands before it.
void Lowering::pass_marks(std::uint32_t at) {
  std::vector<ir::Position>& positions = machine_.positions;
  for (; !marks_.empty() && index(marks_.front().first) <= at; marks_ = marks_.subspan(1)) {
    if (marks_.front().position.line == 0 || !fits_unsigned(positions.size(), Note::position_bits)) continue;
    forest_.note_position(positions.size());
    positions.push_back(marks_.front().position);
  }
}

void Lowering::enter() {
  forest_.start(Label{index(function_->order[0])});
  const unsigned stack_alignment = forest_.target().stack_alignment;
  for (const ir::Slot& slot : function_->slots) {
    const std::uint32_t alignment = std::min(slot.alignment, stack_alignment);
    machine_.frame.slots.add({std::min(slot.size, frame_size_limit) + slot.alignment - alignment, alignment});
  }

  const ir::Signature& signature = module().signatures[function_->signature];
  Trees parameters(signature.parameters.size());
  convention_.enter(signature, {parameters.data(), parameters.size()});
  for (std::uint32_t position = 0; position < parameters.size(); ++position) {
    if (cutting_.is_used(Value{position})) keep_parameter(Value{position}, parameters[position]);
  }
  make_slots();
}

void Lowering::keep_parameter(Value value, Tree tree) {
  const Reg adopted = forest_.adopt(tree);
  if (adopted == Reg::none) return keep(value, tree);
  if (const ir::VariableId home = cutting_.home(value); home != ir::VariableId::none)
    variable_registers_[home] = adopted;
  values_[value] = {tree};
}

/// A slot that needs more alignment than the stack has is found within a larger one.
void Lowering::make_slots() {
  slot_addresses_.clear();
  for (const ir::Slot& slot : function_->slots) {
    const Tree start = forest_.slot(slot_addresses_.next_id());
    const bool is_aligned = slot.alignment <= forest_.target().stack_alignment;
    slot_addresses_.add(is_aligned ? start : forest_.hold(aligned_up(start, slot.alignment)));
  }
}

void Lowering::start_block(ir::BlockId block) {
  forest_.start(Label{index(block)});
  for (std::uint32_t at = function_->blocks[block].first; function_->nodes[Value{at}].op == Op::parameter;
       ++at) {
    values_[Value{at}] = {forest_.reg(register_of_parameter(Value{at}), function_->nodes[Value{at}].type)};
  }
}

void Lowering::lower_node(Value value) {
  const Placement placement = cutting_.placement(value);
  const Node& node = function_->nodes[value];
  if (placement == Placement::unused || node.op == Op::parameter || node.op == Op::result) return;
  if (has(node.op, ir::effect)) return perform(value, node);

  std::uint32_t size = 1;
  for (unsigned position = 0; position < info(node.op).operand_count; ++position)
    size += values_[node.operand(position)].size;
  const Tree tree = build(node);
  if (placement == Placement::joined && size <= tree_size_limit) {
    values_[value] = {tree, size};
  } else {
    keep(value, tree);
  }
}

void Lowering::keep(Value value, Tree tree) {
  const ir::VariableId home = cutting_.home(value);
  if (home == ir::VariableId::none && forest_.is(tree, Op::slot)) {
    values_[value] = {tree};
    return;
  }
  const Type type = forest_.type_of(tree);
  const Reg reg = home == ir::VariableId::none ? forest_.new_register(type) : register_of(home);
  forest_.assign(reg, tree);
  values_[value] = {forest_.reg(reg, type)};
}

Tree Lowering::build(const Node& node) {
  switch (node.op) {
    case Op::constant: return constant(node);
    case Op::symbol: return address_of(node.symbol());
    case Op::slot: return slot_addresses_[node.slot()];
    case Op::get: return forest_.reg(register_of(node.variable()), node.type);
    case Op::select: return select(node);
    case Op::load: return forest_.load(node.type, operand(node, 0));
    default: return arithmetic(node);
  }
}

void Lowering::perform(Value value, const Node& node) {
  const auto held = [&](unsigned position) { return forest_.hold(operand(node, position)); };
  switch (node.op) {
    case Op::set:
      if (cutting_.home(node.operand(0)) == node.variable()) return;
      return forest_.assign(register_of(node.variable()), operand(node, 0));
    case Op::store: return forest_.store(operand(node, 0), operand(node, 1));
    case Op::copy_memory:
      return copy_memory(forest_, convention_, operand(node, 0), operand(node, 1), operand(node, 2),
                         node.access.alignment());
    case Op::zero_memory:
      return zero_memory(forest_, convention_, operand(node, 0), operand(node, 1), node.access.alignment());
    case Op::landing:
      machine_.has_landing = true;
      return keep(value, frame_.landing(forest_, convention_, held(0)));
    case Op::jump_out: {
      const Tree room = held(0);
      return frame_.jump_out(forest_, convention_, room, held(1));
    }
    case Op::cold:
    case Op::barrier: return;
    case Op::fence:
    case Op::light_fence: return fence(node.op);
    case Op::compare_swap: return keep(value, compare_swap(node));
    case Op::allocate: return keep(value, allocate(node));
    case Op::stack_save: return keep(value, frame_.stack_pointer(forest_));
    case Op::stack_restore: return frame_.set_stack_pointer(forest_, held(0));
    case Op::call: return call(value, node);
    case Op::va_begin: return convention_.start_variadic(held(0));
    case Op::va_next: return keep(value, convention_.next_variadic(held(0), node.type));
    case Op::va_aggregate: {
      const Tree list = held(0);
      return convention_.next_variadic(list, node.aggregate(), held(1));
    }
    case Op::jump: return jump(node);
    case Op::branch:
      return forest_.branch(operand(node, 0), label_of(node.if_true()), label_of(node.if_false()));
    case Op::multiway: return multiway(node);
    case Op::jump_indirect:
      if (named_labels_.empty()) return forest_.trap();
      return forest_.jump_indirect(operand(node, 0), {&dispatch_, 1});
    case Op::ret: {
      if (std::exchange(has_left_, false)) return;
      const Trees results = list_of(node);
      return convention_.leave(module().signatures[function_->signature], {results.data(), results.size()});
    }
    default: return forest_.trap();
  }
}

Tree Lowering::constant(const Node& node) {
  if (is_integer(node.type) ||
      (bit_width(node.type) <= 64 && coverage_.covers_constant(node.type, node.integer()))) {
    return forest_.constant(node.type, node.integer());
  }
  return forest_.load(node.type,
                      forest_.symbol(forest_.symbols().constant(node.type, function_->bits_of(node))));
}

Tree Lowering::address_of(ir::SymbolId symbol) {
  if (!module().symbols[symbol].is_thread_local) return forest_.symbol(symbol);
  const Type pointer = forest_.pointer_type();
  if (!coverage_.covers_thread_local_data()) {
    throw InputError(fmt::format("'{}' is thread-local, and this target has no rules for that",
                                 module().symbols[symbol].name));
  }
  const Tree own = forest_.symbol(Op::thread_symbol, symbol);
  if (!forest_.symbols().is_for_shared_library()) return own;

  // A library that is loaded late has no fixed offset from the thread's pointer.
  const Tree routine = forest_.symbol(Op::import_symbol, forest_.symbols().routine("__tls_get_addr"));
  Tree address = Tree::none;
  convention_.call({{}, {{pointer}}}, forest_.operation(Op::thread_lookup, pointer, own, routine), {},
                   {&address, 1});
  return forest_.hold(address);
}

Tree Lowering::arithmetic(const Node& node) {
  const Tree a = operand(node, 0);
  if (info(node.op).operand_count == 1) return forest_.operation(node.op, node.type, a);
  const Tree b = operand(node, 1);
  if (node.op == Op::add && node.type == forest_.pointer_type() && forest_.is(b, Op::constant) &&
      (forest_.is(a, Op::slot) || forest_.is(a, Op::symbol))) {
    return forest_.offset(a, forest_[b].value);
  }
  return forest_.operation(node.op, node.type, a, b);
}

Tree Lowering::select(const Node& node) {
  const Tree condition = forest_.as_condition(operand(node, 0));
  if (coverage_.covers({Op::select, node.type, Type::none})) {
    return forest_.operation(Op::select, node.type, condition, operand(node, 1), operand(node, 2));
  }

  const Reg result = forest_.new_register(node.type);
  const Label if_true = forest_.new_label();
  const Label after = forest_.new_label();
  forest_.assign(result, operand(node, 2));
  forest_.branch(condition, if_true, after);
  forest_.start(if_true);
  forest_.assign(result, operand(node, 1));
  forest_.start(after);
  return forest_.reg(result, node.type);
}

void Lowering::fence(Op op) {
  for (const Op candidate : {op, Op::fence}) {
    if (coverage_.covers({candidate, Type::none, Type::none}))
      return forest_.perform(forest_.operation(candidate, Type::none, Tree::none));
  }
  call_routine(forest_, convention_, "__sync_synchronize", {});
}

Tree Lowering::compare_swap(const Node& node) {
  const std::array operands{operand(node, 0), operand(node, 1), operand(node, 2)};
  if (coverage_.covers({node.op, node.type, Type::none}))
    return forest_.operation(node.op, node.type, operands[0], operands[1], operands[2]);

  const ir::Passed word{node.type,
                        bit_width(node.type) < 32 ? ir::Passing::zero_extended : ir::Passing::plain};
  const std::string routine = fmt::format("__sync_val_compare_and_swap_{}", byte_width(node.type));
  Tree found = Tree::none;
  convention_.call({{{forest_.pointer_type()}, word, word}, {word}},
                   forest_.symbol(forest_.symbols().routine(routine)), operands, {&found, 1});
  return found;
}

Tree Lowering::allocate(const Node& node) {
  const std::uint64_t stack_alignment = forest_.target().stack_alignment;
  const std::uint64_t slack = std::max(node.access.alignment(), stack_alignment) - stack_alignment;
  const Tree size = aligned_up(forest_.offset(operand(node, 0), slack), stack_alignment);
  const Tree bottom =
      forest_.hold(forest_.binary(Op::sub, forest_.hold(frame_.stack_pointer(forest_)), size));
  frame_.set_stack_pointer(forest_, bottom);
  machine_.frame.has_dynamic_size = true;

  const Tree area = forest_.binary(Op::add, bottom, forest_.outgoing_size());
  return slack == 0 ? area : aligned_up(area, node.access.alignment());
}

Tree Lowering::aligned_up(Tree address, std::uint64_t alignment) {
  const Tree raised = forest_.binary(Op::add, address, forest_.word(alignment - 1));
  return forest_.binary(Op::bit_and, raised, forest_.word(-alignment));
}

void Lowering::call(Value value, const Node& node) {
  const Node& callee = function_->nodes[node.operand(0)];
  if (callee.op == Op::symbol && module().symbols[callee.symbol()].returns_twice)
    machine_.calls_returns_twice = true;

  const ir::Signature& signature = module().signatures[function_->signature_of(node)];
  const Trees arguments = list_of(node);
  has_left_ = node.access.is_tail_call &&
              convention_.tail_call(signature, operand(node, 0), {arguments.data(), arguments.size()});
  if (has_left_) return;
  Trees results(signature.returns_aggregate() ? 0 : signature.results.size());
  convention_.call(signature, operand(node, 0), {arguments.data(), arguments.size()},
                   {results.data(), results.size()});

  // A result that is neither in a register nor in memory may have to be popped, used or not.
  for (std::uint32_t position = 0; position < results.size(); ++position) {
    const Value result{index(value) + position};
    const Tree tree = results[position];
    if (cutting_.is_used(result) || !(forest_.is(tree, Op::reg) || forest_.is(tree, Op::load)))
      keep(result, tree);
  }
}

void Lowering::jump(const Node& node) {
  // The arguments may read the parameters, so all are copied before any parameter changes.
  Trees arguments = list_of(node);
  if (arguments.size() > 1) {
    for (Tree& argument : arguments) {
      const Reg copy = forest_.new_register(forest_.type_of(argument));
      forest_.assign(copy, argument);
      argument = forest_.reg(copy, forest_.type_of(argument));
    }
  }
  std::uint32_t parameter = function_->blocks[node.jump_target()].first;
  for (const Tree argument : arguments) forest_.assign(register_of_parameter(Value{parameter++}), argument);
  forest_.jump(label_of(node.jump_target()));
}

void Lowering::multiway(const Node& node) {
  cases_.clear();
  for (const ir::Case& item : function_->cases_of(node))
    cases_.push_back({item.low, item.high, label_of(item.target)});
  lower_switch(forest_, operand(node, 0), cases_, label_of(function_->default_of(node)));
}

Lowering::Trees Lowering::list_of(const Node& node) const {
  Trees trees;
  for (const Value value : function_->list(node)) trees.push_back(values_[value].tree);
  return trees;
}

Reg Lowering::register_of(ir::VariableId variable) {
  Reg& reg = variable_registers_[variable];
  if (reg == Reg::none) reg = forest_.new_register(function_->variables[variable]);
  return reg;
}

Reg Lowering::register_of_parameter(Value parameter) {
  parameter_registers_.resize(function_->nodes.size(), Reg::none);
  Reg& reg = parameter_registers_[parameter];
  if (reg == Reg::none) reg = forest_.new_register(function_->nodes[parameter].type);
  return reg;
}

}  // namespace tessera::codegen
