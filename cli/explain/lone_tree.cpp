#include "cli/explain/lone_tree.hpp"

#include <algorithm>
#include <map>

#include "ir/builder.hpp"

namespace tessera::cli {
namespace {

using namespace codegen;
using ir::Op;
using ir::Type;

/// Slots lie below the last register that no class allocates.
class BareFrame final : public Frame {
 public:
  explicit BareFrame(const Target& target) {
    RegMask allocated = 0;
    for (const RegisterClass& home : target.classes) allocated |= home.members;
    for (unsigned reg = 0; reg < target.registers.size(); ++reg) {
      if (!contains(allocated, Reg{reg})) base_ = Reg{reg};
    }
  }

  Tree stack_pointer(Forest&) const override { return Tree::none; }
  void set_stack_pointer(Forest&, Tree) const override {}
  void lay_out(FrameLayout& frame) const override {
    frame.base = base_;
    frame.size = place_slots(frame, 0, 0);
  }
  void prologue(Forest&, const FrameLayout&) const override {}
  void epilogue(Forest&, const FrameLayout&) const override {}

 private:
  Reg base_{0};
};

/// Plants the tree where a function's parameters would be received.
class Planter final : public CallingConvention {
 public:
  Planter(Forest& forest, const TypedTree& tree, unsigned goal) : forest_(forest), tree_(tree), goal_(goal) {}

  RegMask preserved_registers() const override { return 0; }

  void enter(const ir::Signature&, std::span<Tree>) override {
    ir::TreeNode root = tree_.nodes.back();
    if (goal_ == statement_nonterminal) return forest_.perform(plant(root));
    if (root.type == Type::none)
      root.type = std::ranges::find(forest_.target().classes, goal_, &RegisterClass::nonterminal)->widest;
    const Tree value = plant(root);
    forest_.assign(forest_.new_register(root.type), value);
  }

  void leave(const ir::Signature&, std::span<const Tree>) override {}
  void call(const ir::Signature&, Tree, std::span<const Tree>, std::span<Tree>) override {}
  void start_variadic(Tree) override {}
  Tree next_variadic(Tree list, Type) override { return list; }
  void next_variadic(Tree, ir::AggregateId, Tree) override {}

 private:
  Tree plant(ir::TreeNode node) {
    for (std::uint32_t& kid : node.kids) kid = kid == 0 ? 0 : index(plant(tree_.nodes[kid]));
    if (node.terminal >= ir::terminal_count) return forest_.add(node);
    const Op op = ir::split(node.terminal).op;
    if (op == Op::reg || op == Op::slot) {
      const auto [entry, is_new] = leaves_.try_emplace({node.terminal, node.value});
      if (is_new) {
        entry->second = op == Op::reg ? forest_.reg(forest_.new_register(node.type), node.type)
                                      : forest_.slot(forest_.frame().slots.add({16, 1}));
      }
      return entry->second;
    }
    if (op == Op::symbol || op == Op::import_symbol || op == Op::thread_symbol) {
      const std::string name =
          node.value < std::ssize(tree_.names) && node.value >= 0 ? tree_.names[node.value] : "symbol";
      node.value = std::bit_cast<std::int64_t>(SymbolAddress{forest_.symbols().routine(name)});
    }
    if (op == Op::jump || op == Op::branch) node.value = 0;
    return forest_.add(node);
  }

  Forest& forest_;
  const TypedTree& tree_;
  unsigned goal_;
  std::map<std::pair<ir::Terminal, std::int64_t>, Tree> leaves_;
};

}  // namespace

LoneTree::LoneTree(const TypedTree& tree, unsigned goal, const Target& machine)
    : module{machine.info.layout}, target(machine) {
  target.make_frame = [&machine] { return std::make_unique<BareFrame>(machine); };
  target.make_calling_convention = [&tree, goal](Forest& forest) {
    return std::make_unique<Planter>(forest, tree, goal);
  };

  ir::Builder builder(module);
  builder.begin_function(module.symbols.add({"tree", ir::SymbolKind::function}),
                         module.signatures.intern({}));
  builder.ret();
  builder.end_function();
}

}  // namespace tessera::cli
