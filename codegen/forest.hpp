#pragma once

#include <bit>
#include <span>
#include <vector>

#include "codegen/machine_function.hpp"
#include "codegen/matcher.hpp"
#include "codegen/symbols.hpp"

namespace tessera::codegen {

class Coverage;
struct Target;

enum class Tree : std::uint32_t { none };

/// Something that the function does, in order. A tree is evaluated where a root uses it, each time.
struct Root {
  enum Kind : std::uint8_t { statement, assignment, branch, call, ret, block };

  Kind kind;
  Tree tree = Tree::none;
  Reg destination = Reg::none;
  Label label = Label::none;
  RegMask uses = 0;
  Note note{};
};

/// The trees of one function, which the lowering and a target's own modules build and the selector covers.
class Forest {
 public:
  Forest(const Target& target, Coverage& coverage, Symbols& symbols, MachineFunction& function);

  const Target& target() const { return target_; }
  Symbols& symbols() { return symbols_; }
  FrameLayout& frame() { return function_.frame; }
  ir::Type pointer_type() const { return pointer_type_; }

  void clear();
  /// Completes the last block, and the trees that depend on the whole function.
  void finish();
  std::span<const TreeNode> nodes() const { return nodes_; }
  std::span<const Root> roots() const { return roots_; }
  const TreeNode& operator[](Tree tree) const { return nodes_[index(tree)]; }
  ir::Type type_of(Tree tree) const { return (*this)[tree].type; }
  bool is(Tree tree, ir::Op op) const {
    return (*this)[tree].terminal >= ir::terminal(op) &&
           (*this)[tree].terminal < ir::first_terminals[index(op) + 1];
  }

  // Trees

  Tree add(const TreeNode& node) {
    nodes_.push_back(node);
    return static_cast<Tree>(nodes_.size() - 1);
  }
  Tree constant(ir::Type type, std::int64_t value) { return leaf(ir::Op::constant, type, value); }
  /// An integer as wide as a pointer.
  Tree word(std::int64_t value) {
    return constant(pointer_type_, sign_extend(value, bit_width(pointer_type_)));
  }
  Tree reg(Reg reg, ir::Type type);
  Tree slot(ir::SlotId slot) {
    return leaf(ir::Op::slot, pointer_type_, std::bit_cast<std::int64_t>(SlotAddress{slot}));
  }
  Tree symbol(ir::SymbolId symbol);
  /// `op` is one of the leaves that name a symbol.
  Tree symbol(ir::Op op, ir::SymbolId symbol) {
    return leaf(op, pointer_type_, std::bit_cast<std::int64_t>(SymbolAddress{symbol}));
  }
  /// The function's final `FrameLayout::outgoing_size`.
  Tree outgoing_size();

  /// `type` is that of the result.
  Tree operation(ir::Op op, ir::Type type, Tree a, Tree b = Tree::none, Tree c = Tree::none);
  /// On integers that the description lacks this operator for, it works at the width of a pointer.
  Tree binary(ir::Op op, Tree a, Tree b);
  Tree resize(ir::Type type, Tree value, bool is_signed = false);
  Tree offset(Tree address, std::int64_t bytes);
  Tree load(ir::Type type, Tree address) { return operation(ir::Op::load, type, address); }
  /// One of the description's own operators.
  Tree own(ir::Terminal terminal, ir::Type type = ir::Type::none, Tree a = Tree::none, Tree b = Tree::none) {
    return add({terminal, type, type_of(a), {index(a), index(b)}});
  }
  Tree own_leaf(ir::Terminal terminal, ir::Type type, std::int64_t value) {
    return add({terminal, type, {}, {}, value});
  }

  // Roots

  /// On a stack machine, a virtual register is a slot.
  Reg new_register(ir::Type type);
  /// There, the load of a whole incoming slot gives a register that is that slot. Anything else gives `none`.
  Reg adopt(Tree parameter);
  void assign(Reg destination, Tree value);
  /// Evaluates the tree now, unless it is as cheap as a register and cannot change before the next `assign`.
  /// The result can be used any number of times, and needs no particular register.
  Tree hold(Tree tree);
  void store(Tree address, Tree value) { perform(operation(ir::Op::store, ir::Type::none, address, value)); }
  void perform(Tree statement) { append({Root::statement, statement}); }
  /// `uses` are the registers that carry arguments, or results.
  void call(Tree callee, RegMask uses);
  void ret(RegMask uses);
  void tail_call(Tree callee, RegMask uses);

  // Notes, which hold for the roots that follow

  /// In `MachineFunction::positions`.
  void note_position(std::uint32_t position) { note_.position = position; }
  /// For unwind tables. A prologue starts with this, and it and the epilogue repeat it after each change. A
  /// tree that changes the state must do so in its last instruction.
  void note_frame(const FrameState& state);
  /// Says where a register is in the states that call it saved: that far below the frame's top.
  void note_save(Reg reg, std::uint64_t depth) { function_.save_depths[index(reg)] = depth; }

  // Control flow. Each block begins with `start`, and falls through to the next unless it jumps.

  Label new_label() { return function_.label_symbols.add(ir::SymbolId::none); }
  ir::SymbolId symbol_of(Label label);
  void start(Label label);
  void jump(Label target);
  /// `condition` is any integer.
  void branch(Tree condition, Label if_true, Label if_false);
  void jump_indirect(Tree address, std::span<const Label> targets, RegMask uses = 0);
  void trap();
  /// Ends a block that no code reaches, and that only tells the allocator where control can go.
  void link_to(std::span<const Label> targets);
  /// The comparison that holds when an integer is not 0.
  Tree as_condition(Tree value);

 private:
  /// The way out of the current block. It is written once the next block is known.
  struct Exit {
    Tree condition = Tree::none;
    Label if_true = Label::none;
    Label otherwise = Label::none;
  };

  Tree leaf(ir::Op op, ir::Type type, std::int64_t value) {
    return add({ir::terminal(op, type), type, {}, {}, value});
  }
  void append(const Root& root) { roots_.emplace_back(root).note = note_; }
  Tree negated(Tree condition);
  void write_exit(Label next);
  void transfer(ir::Op op, Tree condition, Label target);

  const Target& target_;
  Coverage& coverage_;
  Symbols& symbols_;
  MachineFunction& function_;
  ir::Type pointer_type_;
  bool has_stack_class_;

  std::vector<TreeNode> nodes_;
  std::vector<Root> roots_;
  std::vector<Tree> outgoing_sizes_;
  IdVector<Reg, ir::SlotId> stack_homes_;
  Label current_ = Label::none;
  Exit exit_;
  Note note_;
};

}  // namespace tessera::codegen
