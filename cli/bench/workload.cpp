#include "cli/bench/workload.hpp"

#include <algorithm>

#include "codegen/back_end.hpp"
#include "codegen/emit/encoder.hpp"
#include "codegen/emit/printer.hpp"
#include "generator/production_tables.hpp"

namespace tessera::cli {
namespace {

using codegen::MachineFunction;
using mdesc::Operand;

/// Counts the rules of finished instructions, by reading their operands as their actions would.
class RuleCounter : public codegen::OperandReader {
 public:
  RuleCounter(const mdesc::Grammar& grammar, const Target& target, std::vector<std::uint64_t>& uses)
      : OperandReader(target),
        grammar_(grammar),
        uses_(uses),
        spill_rules_(generator::spill_rules(grammar)) {}

  void count(const MachineFunction& function, const codegen::Instruction& instruction) {
    start_reading(function, instruction);
    count(instruction.form.rule);
  }

 private:
  void count(unsigned rule) {
    ++uses_[rule];
    for (const Operand& operand : grammar_.rules[rule].operands) {
      const auto kind = generator::spec_kind(operand, grammar_);
      if (!kind || kind == ir::OperandSpec::stacked) continue;
      if (kind == ir::OperandSpec::form) {
        const unsigned inner = next_form().rule;
        count(spill_rules_[inner] && next_is_in_frame() ? *spill_rules_[inner] : inner);
      } else if (kind == ir::OperandSpec::value && operand.kind != Operand::Kind::spill) {
        next_integer();
      } else {
        skip_register();
      }
    }
  }

  const mdesc::Grammar& grammar_;
  std::vector<std::uint64_t>& uses_;
  std::vector<std::optional<unsigned>> spill_rules_;
};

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
        counter_(grammar, target, workload.rule_uses) {}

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
      counter_.count(function, instruction);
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
  RuleCounter counter_;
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
