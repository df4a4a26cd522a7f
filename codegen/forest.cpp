#include "codegen/forest.hpp"

#include <fmt/core.h>

#include "codegen/lower/substitutes.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

using ir::Op;
using ir::Type;

/// The `value` of a load that stands for a register of a stack class.
constexpr std::int64_t reads_home = 1;

}  // namespace

Forest::Forest(const Target& target, Coverage& coverage, Symbols& symbols, MachineFunction& function)
    : target_(target),
      coverage_(coverage),
      symbols_(symbols),
      function_(function),
      pointer_type_(target.info.layout.pointer),
      has_stack_class_(std::ranges::count(target.classes, Storage::stack, &RegisterClass::storage) > 0) {
  clear();
}

void Forest::clear() {
  nodes_.assign(1, {});
  roots_.clear();
  outgoing_sizes_.clear();
  current_ = Label::none;
  exit_ = {};
  note_ = {};
}

void Forest::finish() {
  write_exit(Label::none);
  frame().outgoing_size = align_up(frame().outgoing_size, target_.stack_alignment);
  for (const Tree size : outgoing_sizes_) nodes_[index(size)].value = frame().outgoing_size;
}

Tree Forest::reg(Reg reg, Type type) {
  if (!has_stack_class_ || target_.class_of(type).storage != Storage::stack)
    return leaf(Op::reg, type, index(reg));
  const Tree tree = load(type, slot(stack_homes_[reg]));
  nodes_[index(tree)].value = reads_home;
  return tree;
}

Tree Forest::symbol(ir::SymbolId symbol) {
  return this->symbol(symbols_.is_near(symbol) ? Op::symbol : Op::import_symbol, symbol);
}

Tree Forest::outgoing_size() {
  return outgoing_sizes_.emplace_back(word(0));
}

Tree Forest::operation(Op op, Type type, Tree a, Tree b, Tree c) {
  const Type source = type_of(op == Op::store ? b : a);
  const ir::Terminal terminal = is_conversion(op) ? ir::terminal(op, type, source)
                                                  : ir::terminal(op, is_typed_by_operand(op) ? source : type);
  if (is_comparison(op) || is_conversion(op)) {
    const auto typed =
        is_conversion(op) ? ir::TypedOperator{op, type, source} : ir::TypedOperator{op, source, Type::none};
    if (!coverage_.covers(typed) && has_substitute(typed, target_, coverage_))
      return substitute(typed, a, b, *this, coverage_);
  }
  return add({terminal, type, source, {index(a), index(b), index(c)}});
}

Tree Forest::binary(Op op, Tree a, Tree b) {
  const Type type = type_of(a);
  if (is_float(type) || bit_width(type) >= bit_width(pointer_type_) ||
      coverage_.covers({op, type, Type::none}))
    return operation(op, is_comparison(op) ? Type::i32 : type, a, b);
  const Tree wide_a = resize(pointer_type_, a, reads_sign(op));
  const Tree wide = binary(op, wide_a, resize(pointer_type_, b, reads_sign(op)));
  return is_comparison(op) ? wide : resize(type, wide);
}

Tree Forest::resize(Type type, Tree value, bool is_signed) {
  const Type source = type_of(value);
  if (type == source) return value;
  const bool narrows = bit_width(type) < bit_width(source);
  if (is(value, Op::constant)) {
    const std::int64_t number = (*this)[value].value;
    return constant(
        type, sign_extend(is_signed ? number : zero_extend(number, bit_width(source)), bit_width(type)));
  }
  return operation(narrows ? Op::trunc : is_signed ? Op::sext : Op::zext, type, value);
}

Tree Forest::offset(Tree address, std::int64_t bytes) {
  // A larger offset from a symbol could leave the reach of its relocation.
  constexpr unsigned folded_bits = 24;
  if (bytes == 0) return address;
  TreeNode node = (*this)[address];
  if ((is(address, Op::slot) || is(address, Op::symbol)) && fits_signed(bytes, folded_bits)) {
    auto place = std::bit_cast<SlotAddress>(node.value);
    place.offset += bytes;
    node.value = std::bit_cast<std::int64_t>(place);
    if (fits_signed(place.offset, folded_bits)) return add(node);
  } else if (is(address, Op::add) && is(Tree{node.kids[1]}, Op::constant)) {
    return binary(Op::add, Tree{node.kids[0]}, word(arithmetic::add(nodes_[node.kids[1]].value, bytes)));
  }
  return binary(Op::add, address, word(bytes));
}

Reg Forest::new_register(Type type) {
  if (!target_.holds(type)) throw InputError(fmt::format("this target has no {} values", name(type)));
  const Reg reg = function_.register_types.add(type);
  if (has_stack_class_ && target_.class_of(type).storage == Storage::stack) {
    const ir::DataLayout& layout = target_.info.layout;
    stack_homes_.resize(function_.register_types.size());
    stack_homes_[reg] = frame().slots.add({layout.size(type), layout.alignment(type)});
  }
  return reg;
}

Reg Forest::adopt(Tree parameter) {
  const TreeNode node = (*this)[parameter];
  if (!has_stack_class_ || !is(parameter, Op::load) || !is(Tree{node.kids[0]}, Op::slot)) return Reg::none;
  const auto place = std::bit_cast<SlotAddress>(nodes_[node.kids[0]].value);
  if (!target_.holds(node.type) || target_.class_of(node.type).storage != Storage::stack ||
      place.offset != 0 || !frame().slots[place.id].is_incoming) {
    return Reg::none;
  }
  const Reg reg = function_.register_types.add(node.type);
  stack_homes_.resize(function_.register_types.size());
  stack_homes_[reg] = place.id;
  return reg;
}

void Forest::assign(Reg destination, Tree value) {
  if (has_stack_class_ && target_.class_of(type_of(value)).storage == Storage::stack) {
    return store(slot(stack_homes_[destination]), value);
  }
  append({Root::assignment, value, destination});
}

Tree Forest::hold(Tree tree) {
  const auto is_simple = [&](Tree leaf) {
    return is(leaf, Op::constant) || is(leaf, Op::symbol) || is(leaf, Op::slot) ||
           (is(leaf, Op::load) && (*this)[leaf].value == reads_home) ||
           (is(leaf, Op::reg) && !is_physical(static_cast<Reg>((*this)[leaf].value)));
  };
  const TreeNode node = (*this)[tree];
  if (is_simple(tree) || is(tree, Op::import_symbol) || is(tree, Op::thread_lookup)) return tree;
  if (is(tree, Op::add) && is_simple(Tree{node.kids[0]}) && is(Tree{node.kids[1]}, Op::constant)) return tree;

  const Reg held = new_register(node.type);
  assign(held, tree);
  return reg(held, node.type);
}

void Forest::call(Tree callee, RegMask uses) {
  frame().has_calls = true;
  append({.kind = Root::call, .tree = operation(Op::call, Type::none, callee), .uses = uses});
}

void Forest::ret(RegMask uses) {
  append({.kind = Root::ret, .tree = leaf(Op::ret, Type::none, 0), .uses = uses});
  current_ = Label::none;
}

void Forest::tail_call(Tree callee, RegMask uses) {
  append({.kind = Root::ret, .tree = operation(Op::tail_call, Type::none, callee), .uses = uses});
  current_ = Label::none;
}

void Forest::note_frame(const FrameState& state) {
  if (!fits_unsigned(function_.frame_states.size(), Note::state_bits))
    throw InternalError("a prologue and an epilogue note too many states");
  note_.frame_state = function_.frame_states.size();
  function_.frame_states.push_back(state);
}

ir::SymbolId Forest::symbol_of(Label label) {
  ir::SymbolId& symbol = function_.label_symbols[label];
  if (symbol == ir::SymbolId::none) symbol = symbols_.new_label();
  return symbol;
}

void Forest::start(Label label) {
  if (current_ != Label::none) jump(label);
  write_exit(label);
  append({.kind = Root::block, .label = label});
  current_ = label;
}

void Forest::jump(Label target) {
  exit_.otherwise = target;
  link_to({&target, 1});
}

void Forest::branch(Tree condition, Label if_true, Label if_false) {
  exit_ = {as_condition(condition), if_true, if_false};
  link_to(std::array{if_true, if_false});
}

void Forest::jump_indirect(Tree address, std::span<const Label> targets, RegMask uses) {
  perform(operation(Op::jump_indirect, Type::none, address));
  roots_.back().uses = uses;
  link_to(targets);
}

void Forest::trap() {
  perform(leaf(Op::trap, Type::none, 0));
  current_ = Label::none;
}

void Forest::link_to(std::span<const Label> targets) {
  for (const Label target : targets) function_.edges.push_back({current_, target});
  current_ = Label::none;
}

Tree Forest::as_condition(Tree value) {
  const ir::Terminal terminal = (*this)[value].terminal;
  if (terminal < ir::terminal_count && is_comparison(ir::split(terminal).op)) return value;
  return binary(Op::ne, value, constant(type_of(value), 0));
}

Tree Forest::negated(Tree condition) {
  const TreeNode node = (*this)[condition];
  const auto opposite = ir::negated(ir::split(node.terminal).op, node.source);
  if (opposite && coverage_.covers({*opposite, node.source, Type::none}))
    return binary(*opposite, Tree{node.kids[0]}, Tree{node.kids[1]});
  return binary(Op::eq, condition, constant(Type::i32, 0));
}

void Forest::write_exit(Label next) {
  Exit exit = std::exchange(exit_, {});
  if (exit.condition != Tree::none) {
    if (exit.if_true == next) exit = {negated(exit.condition), exit.otherwise, next};
    transfer(Op::branch, exit.condition, exit.if_true);
  }
  if (exit.otherwise != Label::none && exit.otherwise != next) transfer(Op::jump, Tree::none, exit.otherwise);
}

void Forest::transfer(Op op, Tree condition, Label target) {
  const Tree tree = add({ir::terminal(op), Type::none, Type::none, {index(condition)}, index(target)});
  append({Root::branch, tree});
}

}  // namespace tessera::codegen
