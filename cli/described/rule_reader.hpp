#pragma once

#include <optional>
#include <vector>

#include "codegen/emit/operand_reader.hpp"
#include "generator/production_tables.hpp"

namespace tessera::cli {

/// Finds the rules that are nested in a finished instruction, by reading its operands as its action would.
class RuleReader : codegen::OperandReader {
 public:
  RuleReader(const mdesc::Grammar& grammar, const codegen::Target& target)
      : OperandReader(target), grammar_(grammar), spill_rules_(generator::spill_rules(grammar)) {}

  /// The instruction's own rule is the first.
  std::vector<unsigned> rules_of(const codegen::MachineFunction& function,
                                 const codegen::Instruction& instruction) {
    start_reading(function, instruction);
    std::vector<unsigned> rules;
    read(instruction.form.rule, rules);
    return rules;
  }

 private:
  void read(unsigned rule, std::vector<unsigned>& rules) {
    rules.push_back(rule);
    for (const mdesc::Operand& operand : grammar_.rules[rule].operands) {
      const auto kind = generator::spec_kind(operand, grammar_);
      if (!kind || kind == ir::OperandSpec::stacked) continue;
      if (kind == ir::OperandSpec::form) {
        const unsigned inner = next_form().rule;
        read(spill_rules_[inner] && next_is_in_frame() ? *spill_rules_[inner] : inner, rules);
      } else if (kind == ir::OperandSpec::value && operand.kind != mdesc::Operand::Kind::spill) {
        next_integer();
      } else {
        skip_register();
      }
    }
  }

  const mdesc::Grammar& grammar_;
  std::vector<std::optional<unsigned>> spill_rules_;
};

}  // namespace tessera::cli
