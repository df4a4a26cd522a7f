#pragma once

#include "codegen/observer.hpp"
#include "codegen/target.hpp"

namespace tessera::codegen {

/// Covers trees with the cheapest rules and appends their instructions to a function. It adds the copies that
/// tied and fixed operands need.
class Selector {
 public:
  Selector(const Target& target, MachineFunction& function, MatcherKind matcher, Observer* observer);

  void label(const Forest& forest);
  /// Throws `InputError` for a tree that the description cannot cover.
  void reduce(const Forest& forest);
  /// Selects for the trees of a function whose registers are already allocated, and clears the forest.
  void select_late(Forest& forest);

 private:
  /// A register operand of an instruction whose other operands are still being computed.
  struct Pending {
    RegOperand operand;
    std::uint8_t fixed_register = OperandSpec::not_fixed;
    bool is_tied = false;
    bool is_scratch = false;  ///< Nothing else reads it.
  };

  /// Where an instruction's operands start in `pending_` and `pending_values_`.
  struct Draft {
    std::size_t first_register;
    std::size_t first_value;
    RegMask clobbers = 0;
    RegMask uses = 0;
    bool names_slot = false;
  };

  void reduce_root(const Root& root);
  Reg reduce_value(std::uint32_t node, unsigned nonterminal, Reg wanted);
  const Production& production_at(std::uint32_t node, unsigned nonterminal) const;
  [[noreturn]] void report_gap(std::uint32_t node) const;
  void gather(const Production& production, std::uint32_t root, Draft& draft);
  bool only_narrows_register(std::uint32_t node, unsigned nonterminal) const;
  void fix_operands(const Draft& draft);
  Reg choose_result(const Production& production, const Draft& draft, Reg wanted);
  void append(const Production& production, std::uint32_t node, Instruction::Kind kind, const Draft& draft);
  void copy(Reg destination, Reg source, ir::Type type);
  std::uint16_t find_copy_rule(ir::Type type) const;

  Draft new_draft() const { return {pending_.size(), pending_values_.size()}; }
  bool is_register(std::uint32_t node) const {
    return nodes_[node].terminal == ir::terminal(ir::Op::reg, nodes_[node].type);
  }
  Form form_of(const Production& production, std::uint32_t node) const {
    return {production.rule, nodes_[node].type, nodes_[node].source};
  }

  const Target& target_;
  MachineFunction& function_;
  Observer* observer_;
  Labelling labelling_;
  std::array<std::uint16_t, ir::type_count> copy_rules_{};
  std::vector<ir::Type> widest_of_nonterminal_;

  const TreeNode* nodes_ = nullptr;
  Note note_;
  std::vector<Pending> pending_;
  std::vector<std::int64_t> pending_values_;
};

}  // namespace tessera::codegen
