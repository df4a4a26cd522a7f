#include "cli/explain/subjects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/explain/lone_tree.hpp"
#include "codegen/back_end.hpp"
#include "codegen/emit/printer.hpp"
#include "generator/analysis/labeller.hpp"
#include "ir/builder.hpp"
#include "support/suggestion.hpp"

namespace tessera::cli {
namespace {

using codegen::Instruction;
using codegen::MachineFunction;
using codegen::Root;
using ir::Op;
using ir::TreeNode;

class Recorder final : public codegen::Observer {
 public:
  Recorder(const DescribedTarget& described, const ir::Module& module, std::vector<Subject>& subjects)
      : described_(described),
        module_(module),
        subjects_(subjects),
        printer_(described.target(), module, text_) {}

  void on_trees(const codegen::Forest& forest) override {
    first_ = next_ = subjects_.size();
    selected_.clear();
    const std::string& function = module_.symbols[module_.functions[function_count_++].symbol].name;
    for (const Root& root : forest.roots()) {
      if (root.kind == Root::block) continue;
      Subject subject{
          fmt::format("{}, tree {}", function, subjects_.size() - first_ + 1), generator::Nodes(1), {""}};
      copy(forest.nodes(), index(root.tree), subject);
      if (root.kind == Root::assignment) {
        subject.title += ", into " + register_name(index(root.destination));
        subject.goal = described_.target().class_of(forest.type_of(root.tree)).nonterminal;
      }
      subjects_.push_back(std::move(subject));
    }
  }

  void on_root(const Root& root, const MachineFunction& function) override {
    if (root.kind == Root::block) return;
    while (selected_.size() < function.instructions.size())
      selected_.emplace_back(function.instructions[selected_.size()], next_);
    ++next_;
  }

  /// What the allocator and the frame added goes with the selected instruction that follows it.
  void on_finished(const MachineFunction& function) override {
    auto next = selected_.begin();
    std::vector<std::string> lines;
    for (const Instruction& instruction : function.instructions) {
      const auto found = std::find_if(next, selected_.end(),
                                      [&](const auto& entry) { return is_same(entry.first, instruction); });
      printer_.print(function, instruction);
      for (std::size_t end = 0; (end = text_.find('\n')) != std::string::npos; text_.erase(0, end + 1))
        lines.push_back(text_.substr(1, end - 1));
      if (found == selected_.end()) continue;
      next = found + 1;
      std::ranges::move(std::exchange(lines, {}), std::back_inserter(subjects_[found->second].instructions));
    }
  }

 private:
  static bool is_same(const Instruction& a, const Instruction& b) {
    return a.first_register == b.first_register && a.first_value == b.first_value &&
           a.form.rule == b.form.rule;
  }

  std::uint32_t copy(std::span<const TreeNode> nodes, std::uint32_t at, Subject& subject) const {
    if (at == 0) return 0;
    TreeNode node = nodes[at];
    for (std::uint32_t& kid : node.kids) kid = copy(nodes, kid, subject);
    subject.nodes.push_back(node);
    subject.node_texts.push_back(
        generator::node_text(node, described_.grammar(), std::bind_front(&Recorder::leaf_text, this)));
    return subject.root();
  }

  std::string register_name(std::size_t reg) const {
    if (reg < codegen::physical_limit) return described_.grammar().registers[reg].name;
    return fmt::format("v{}", reg - codegen::physical_limit);
  }

  std::string leaf_text(const TreeNode& leaf) const {
    const Op op = leaf.terminal < ir::terminal_count ? ir::split(leaf.terminal).op : Op::constant;
    if (op == Op::reg) return register_name(leaf.value);
    if (op != Op::symbol && op != Op::import_symbol && op != Op::thread_symbol && op != Op::slot)
      return generator::plain_leaves(described_.grammar())(leaf);
    const auto place = std::bit_cast<codegen::SymbolAddress>(leaf.value);
    const std::string name =
        op == Op::slot ? fmt::format("s{}", index(place.id)) : printer_.name_of(place.id);
    return place.offset == 0 ? name : fmt::format("{}{:+}", name, place.offset);
  }

  const DescribedTarget& described_;
  const ir::Module& module_;
  std::vector<Subject>& subjects_;
  std::string text_;
  codegen::Printer printer_;

  std::size_t function_count_ = 0;
  std::size_t first_ = 0;
  std::size_t next_ = 0;
  /// Each with the number of its subject.
  std::vector<std::pair<Instruction, std::size_t>> selected_;
};

/// Compiles the functions that `is_wanted` picks.
template <class Filter>
Subjects record(ir::Module& module, const Target& target, const DescribedTarget& described,
                Filter is_wanted) {
  Subjects subjects;
  Recorder recorder(described, module, subjects.trees);
  // The back end first learns which symbols the whole module defines.
  codegen::BackEnd back_end(target, module, {.observer = &recorder});
  std::erase_if(module.functions, std::not_fn(is_wanted));
  module.data.clear();
  try {
    back_end.write_module(*codegen::make_assembly_writer(target, module));
  } catch (const InputError& error) {
    subjects.failure = error.what();
  }
  return subjects;
}

/// An operator of the description's own has no type to go by.
unsigned goal_of(const generator::Nodes& nodes, const DescribedTarget& described) {
  const TreeNode& root = nodes.back();
  if (root.terminal < ir::terminal_count) {
    if (root.type == ir::Type::none) return codegen::statement_nonterminal;
    if (!described.target().holds(root.type))
      throw InputError(fmt::format("no class holds {}", name(root.type)));
    return described.target().class_of(root.type).nonterminal;
  }
  generator::Labeller labeller(described.grammar());
  labeller.label(nodes);
  for (const codegen::RegisterClass& home : described.target().classes) {
    if (labeller.best({static_cast<std::uint32_t>(nodes.size() - 1), home.nonterminal}).exists())
      return home.nonterminal;
  }
  return codegen::statement_nonterminal;
}

}  // namespace

Subjects subjects_of(ir::Module module, const std::optional<std::string>& function,
                     const DescribedTarget& described) {
  std::vector<std::string_view> names;
  names.reserve(module.functions.size());
  for (const ir::Function& each : module.functions) names.emplace_back(module.symbols[each.symbol].name);
  if (function && std::ranges::count(names, *function) == 0)
    throw InputError(fmt::format("there is no function '{}' with code of its own{}", *function,
                                 suggestion(*function, names)));
  return record(module, described.target(), described, [&](const ir::Function& each) {
    return !function || module.symbols[each.symbol].name == function;
  });
}

Subjects subjects_of(const TypedTree& tree, const DescribedTarget& described) {
  const mdesc::Grammar& grammar = described.grammar();
  const auto leaf_text = [&](const TreeNode& leaf) {
    const bool is_named = leaf.terminal < grammar.first_own_terminal() &&
                          ir::split(leaf.terminal).op != Op::constant &&
                          info(ir::split(leaf.terminal).op).typing == ir::Typing::result;
    return is_named && leaf.value >= 0 && leaf.value < std::ssize(tree.names)
               ? tree.names[leaf.value]
               : generator::plain_leaves(grammar)(leaf);
  };
  Subject subject{"The tree", tree.nodes, {""}};
  for (const TreeNode& node : std::span(tree.nodes).subspan(1))
    subject.node_texts.push_back(generator::node_text(node, grammar, leaf_text));
  if (!grammar.is_machine) return {{subject}, {}};

  subject.goal = goal_of(tree.nodes, described);
  LoneTree lone(tree, subject.goal, described.target());
  Subjects compiled = record(lone.module, lone.target, described, [](const ir::Function&) { return true; });
  for (Subject& part : compiled.trees)
    std::ranges::move(part.instructions, std::back_inserter(subject.instructions));
  return {{subject}, compiled.failure};
}

}  // namespace tessera::cli
