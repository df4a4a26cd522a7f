#include "cli/bench/workload.hpp"

#include <algorithm>

#include "cli/described/rule_reader.hpp"
#include "codegen/back_end.hpp"
#include "codegen/emit/encoder.hpp"
#include "codegen/emit/printer.hpp"

namespace tessera::cli {
namespace {

using codegen::MachineFunction;

class Meter final : public codegen::Observer, public codegen::Writer {
 public:
  Meter(const mdesc::Grammar& grammar, const Target& target, MatcherKind matcher, const ir::Module& module,
        Workload& workload)
      : grammar_(grammar),
        target_(target),
        module_(module),
        workload_(workload),
        labelling_(target.matcher, matcher),
        printer_(target, module, text_),
        encoder_(target),
        reader_(grammar, target) {}

  void on_trees(const codegen::Forest& forest) override {
    FunctionTrees& trees = workload_.functions.emplace_back();
    trees.nodes.assign(forest.nodes().begin(), forest.nodes().end());
    for (const codegen::Root& root : forest.roots()) {
      if (root.kind == codegen::Root::block) continue;
      const bool is_value = root.kind == codegen::Root::assignment;
      trees.roots.push_back({index(root.tree), is_value
                                                   ? target_.class_of(forest.type_of(root.tree)).nonterminal
                                                   : codegen::statement_nonterminal});
    }
  }

  void on_production(const ir::Production& production) override {
    if (production.is_silent) ++workload_.rule_uses[production.rule];
  }

  void add(const MachineFunction& function) override {
    FunctionTrees& trees = workload_.functions.back();
    trees.name = module_.symbols[function.symbol].name;
    Selection& selection = workload_.selections.emplace_back();
    labelling_.label(trees.nodes);
    for (const RootGoal root : trees.roots)
      selection.cost += cost_of({.nonterminal = root.nonterminal}, trees.nodes, root.node);

    text_.clear();
    for (const codegen::Instruction& instruction : function.instructions) {
      printer_.print(function, instruction);
      for (const unsigned rule : reader_.rules_of(function, instruction)) ++workload_.rule_uses[rule];
    }
    selection.instructions = std::ranges::count(text_, '\n');
    if (!target_.encode) return;
    encoder_.encode(function);
    selection.bytes = encoder_.code().size();
  }

  void add(const ir::Data&) override {}
  std::string finish() override { return {}; }

 private:
  std::uint64_t cost_of(const mdesc::Pattern& pattern, const generator::Nodes& nodes,
                        std::uint32_t node) const {
    if (pattern.is_nonterminal()) {
      const mdesc::Production& chosen =
          grammar_.productions[labelling_.production(node, pattern.nonterminal)];
      return grammar_.rule_of(chosen).cost + cost_of(chosen.pattern, nodes, node);
    }
    std::uint64_t cost = 0;
    for (std::size_t position = 0; position < pattern.kids.size(); ++position)
      cost += cost_of(pattern.kids[position], nodes, nodes[node].kids[position]);
    return cost;
  }

  const mdesc::Grammar& grammar_;
  const Target& target_;
  const ir::Module& module_;
  Workload& workload_;
  codegen::Labelling labelling_;
  std::string text_;
  codegen::Printer printer_;
  codegen::Encoder encoder_;
  RuleReader reader_;
};

}  // namespace

Workload select_all(const std::vector<ir::Module>& modules, const mdesc::Grammar& grammar,
                    const Target& target, MatcherKind matcher) {
  Workload workload;
  workload.rule_uses.resize(grammar.rules.size());
  for (ir::Module module : modules) {
    Meter meter(grammar, target, matcher, module, workload);
    codegen::BackEnd(target, module, {.matcher = matcher, .observer = &meter}).write_module(meter);
  }
  return workload;
}

}  // namespace tessera::cli
