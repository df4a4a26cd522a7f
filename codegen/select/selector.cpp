#include "codegen/select/selector.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

using ir::Op;
using ir::Type;

Instruction::Kind instruction_kind(Root::Kind kind) {
  switch (kind) {
    case Root::branch: return Instruction::branch;
    case Root::call: return Instruction::call;
    case Root::ret: return Instruction::ret;
    default: return Instruction::plain;
  }
}

std::string describe(const TreeNode* nodes, const TreeNode& node, unsigned depth) {
  if (depth == 0) return "...";
  std::string text =
      node.terminal < ir::terminal_count ? ir::split(node.terminal).spelling() : "an operator of its own";
  for (const std::uint32_t& kid : node.kids) {
    if (kid != 0) text += (&kid == node.kids.data() ? "(" : ", ") + describe(nodes, nodes[kid], depth - 1);
  }
  return node.kids[0] == 0 ? text : text + ")";
}

}  // namespace

Selector::Selector(const Target& target, MachineFunction& function, MatcherKind matcher, Observer* observer)
    : target_(target),
      function_(function),
      observer_(observer),
      labelling_(target.matcher, matcher),
      widest_of_nonterminal_(target.matcher.nonterminal_count) {
  copy_rules_.fill(no_production);
  for (const RegisterClass& home : target.classes) widest_of_nonterminal_[home.nonterminal] = home.widest;
}

void Selector::label(const Forest& forest) {
  labelling_.label(forest.nodes());
}

void Selector::reduce(const Forest& forest) {
  nodes_ = forest.nodes().data();
  std::vector<MachineBlock>& blocks = function_.blocks;
  for (const Root& root : forest.roots()) {
    if (root.kind == Root::block) {
      blocks.push_back({root.label, static_cast<std::uint32_t>(function_.instructions.size())});
    } else {
      reduce_root(root);
    }
    blocks.back().end = function_.instructions.size();
    if (observer_ != nullptr) observer_->on_root(root, function_);
  }
}

void Selector::select_late(Forest& forest) {
  const std::size_t register_count = function_.register_types.size();
  label(forest);
  nodes_ = forest.nodes().data();
  for (const Root& root : forest.roots()) reduce_root(root);
  forest.clear();
  if (function_.register_types.size() != register_count) {
    throw InternalError("a spill, a prologue or an epilogue needs a register that it does not name");
  }
}

void Selector::reduce_root(const Root& root) {
  const std::uint32_t node = index(root.tree);
  note_ = root.note;
  if (root.kind == Root::assignment) {
    const Type type = nodes_[node].type;
    copy(root.destination, reduce_value(node, target_.class_of(type).nonterminal, root.destination), type);
    return;
  }
  const Production& production = production_at(node, statement_nonterminal);
  Draft draft = new_draft();
  draft.uses = root.uses;
  gather(production, node, draft);
  fix_operands(draft);
  append(production, node, instruction_kind(root.kind), draft);
}

/// Returns the register that holds the tree's value, which is `wanted` where that costs nothing.
Reg Selector::reduce_value(std::uint32_t node, unsigned nonterminal, Reg wanted) {
  if (is_register(node)) return static_cast<Reg>(nodes_[node].value);

  const Production& production = production_at(node, nonterminal);
  Draft draft = new_draft();
  gather(production, node, draft);
  fix_operands(draft);
  const bool is_stacked =
      production.operand_count == 0 || target_.operands_of(production)[0].kind != OperandSpec::result;
  if (is_stacked) {
    append(production, node, Instruction::plain, draft);
    return Reg::none;
  }

  const Reg result = choose_result(production, draft, wanted);
  const bool is_fixed = pending_[draft.first_register].fixed_register != OperandSpec::not_fixed;
  const bool is_constant = nodes_[node].kids[0] == 0 && nodes_[node].terminal < ir::terminal_count &&
                           draft.clobbers == 0 && pending_.size() == draft.first_register + 1;
  append(production, node, is_constant ? Instruction::constant : Instruction::plain, draft);
  if (!is_fixed) return result;

  if (wanted == Reg::none) wanted = function_.register_types.add(nodes_[node].type);
  copy(wanted, result, nodes_[node].type);
  return wanted;
}

const Production& Selector::production_at(std::uint32_t node, unsigned nonterminal) const {
  const std::uint16_t number = labelling_.production(node, nonterminal);
  if (number == no_production) report_gap(node);
  if (observer_ != nullptr) observer_->on_production(target_.productions[number]);
  return target_.productions[number];
}

void Selector::report_gap(std::uint32_t node) const {
  for (const std::uint32_t kid : nodes_[node].kids) {
    if (kid == 0) break;
    const Type type = nodes_[kid].type;
    if (!target_.holds(type) ||
        labelling_.production(kid, target_.class_of(type).nonterminal) == no_production) {
      report_gap(kid);
    }
  }
  throw InputError(fmt::format("this target has no rule for {}", describe(nodes_, nodes_[node], 3)));
}

void Selector::gather(const Production& production, std::uint32_t root, Draft& draft) {
  draft.clobbers |= production.clobbers;
  for (const OperandSpec& spec : target_.operands_of(production)) {
    std::uint32_t node = root;
    for (unsigned path = spec.path; path != 0; path >>= 2) node = nodes_[node].kids[(path & 3) - 1];
    const Type type = nodes_[node].type;

    switch (spec.kind) {
      case OperandSpec::result: {
        const auto role = production.has_early_result ? RegOperand::early_definition : RegOperand::definition;
        pending_.push_back({{Reg::none, role, type}, spec.fixed_register});
        break;
      }
      case OperandSpec::input: {
        if (only_narrows_register(node, spec.nonterminal)) node = nodes_[node].kids[0];
        const Reg reg = reduce_value(node, spec.nonterminal, Reg::none);
        pending_.push_back({{reg, RegOperand::use, type, spec.may_be_in_frame},
                            spec.fixed_register,
                            spec.is_tied,
                            !is_register(node)});
        break;
      }
      case OperandSpec::stacked: reduce_value(node, spec.nonterminal, Reg::none); break;
      case OperandSpec::form: {
        const Production& inner = production_at(node, spec.nonterminal);
        pending_values_.push_back(std::bit_cast<std::uint32_t>(form_of(inner, node)));
        gather(inner, node, draft);
        break;
      }
      case OperandSpec::value:
        draft.names_slot |= nodes_[node].terminal == ir::terminal(Op::slot, type);
        pending_values_.push_back(nodes_[node].value);
        break;
      case OperandSpec::temporary: {
        const Type widest = widest_of_nonterminal_[spec.nonterminal];
        const bool is_fixed = spec.fixed_register != OperandSpec::not_fixed;
        const Reg reg = is_fixed ? Reg::none : function_.register_types.add(widest);
        pending_.push_back({{reg, RegOperand::early_definition, widest}, spec.fixed_register});
        break;
      }
    }
  }
}

bool Selector::only_narrows_register(std::uint32_t node, unsigned nonterminal) const {
  const TreeNode& tree = nodes_[node];
  return tree.type != tree.source && tree.kids[0] != 0 && is_register(tree.kids[0]) &&
         tree.terminal < ir::terminal_count && ir::split(tree.terminal).op == Op::trunc &&
         production_at(node, nonterminal).is_silent;
}

void Selector::fix_operands(const Draft& draft) {
  for (Pending& pending : std::span(pending_).subspan(draft.first_register)) {
    if (pending.fixed_register == OperandSpec::not_fixed) continue;
    const Reg fixed{pending.fixed_register};
    if (pending.operand.role == RegOperand::use) copy(fixed, pending.operand.reg, pending.operand.type);
    pending.operand.reg = fixed;
  }
}

Reg Selector::choose_result(const Production& production, const Draft& draft, Reg wanted) {
  RegOperand& result = pending_[draft.first_register].operand;
  if (result.reg != Reg::none) return result.reg;

  Pending* tied = nullptr;
  bool is_wanted_read = false;
  for (Pending& other : std::span(pending_).subspan(draft.first_register + 1)) {
    if (other.is_tied) tied = &other;
    is_wanted_read |= other.operand.reg == wanted;
  }
  if (tied == nullptr) {
    const bool is_clobbered = wanted != Reg::none && is_physical(wanted) && contains(draft.clobbers, wanted);
    const bool is_usable =
        wanted != Reg::none && !is_clobbered && !(production.has_early_result && is_wanted_read);
    return result.reg = is_usable ? wanted : function_.register_types.add(result.type);
  }

  RegOperand& input = tied->operand;
  if (!tied->is_scratch && input.reg != wanted) {
    const Reg scratch = function_.register_types.add(input.type);
    copy(scratch, input.reg, input.type);
    input.reg = scratch;
  }
  Type& widest = function_.register_types[input.reg];
  if (bit_width(result.type) > bit_width(widest)) widest = result.type;
  if (production.has_early_result && is_wanted_read && input.reg == wanted) {
    input.reg = function_.register_types.add(widest);
    copy(input.reg, wanted, input.type);
  }
  return result.reg = input.reg;
}

void Selector::append(const Production& production, std::uint32_t node, Instruction::Kind kind,
                      const Draft& draft) {
  if (!production.is_silent) {
    std::vector<RegOperand>& registers = function_.registers;
    const std::uint32_t first_register = registers.size();
    const std::uint32_t first_value = function_.values.size();
    for (const Pending& pending : std::span(pending_).subspan(draft.first_register))
      registers.push_back(pending.operand);
    for_each_register(draft.uses, [&](Reg reg) { registers.push_back({reg, RegOperand::use, Type::none}); });
    for_each_register(draft.clobbers, [&](Reg reg) {
      registers.push_back({reg, RegOperand::early_definition, Type::none});
    });
    for (const std::int64_t value : std::span(pending_values_).subspan(draft.first_value))
      function_.values.push_back(value);

    const auto register_count = static_cast<std::uint16_t>(registers.size() - first_register);
    function_.instructions.push_back({form_of(production, node), kind, draft.names_slot, register_count,
                                      first_register, first_value, note_});
  }
  pending_.erase(pending_.begin() + draft.first_register, pending_.end());
  pending_values_.erase(pending_values_.begin() + draft.first_value, pending_values_.end());
}

void Selector::copy(Reg destination, Reg source, Type type) {
  if (destination == source) return;
  std::uint16_t& rule = copy_rules_[index(type)];
  if (rule == no_production) rule = find_copy_rule(type);
  const std::uint32_t first_register = function_.registers.size();
  function_.instructions.push_back(
      {{rule, type, type}, Instruction::copy, false, 2, first_register, 0, note_});
  function_.registers.push_back({destination, RegOperand::definition, type});
  function_.registers.push_back({source, RegOperand::use, type});
}

std::uint16_t Selector::find_copy_rule(Type type) const {
  const std::array<TreeNode, 3> nodes{
      {{}, {ir::terminal(Op::reg, type), type}, {ir::terminal(Op::copy, type), type, type, {1}}}};
  Labelling labelling(target_.matcher);
  labelling.label(nodes);
  const std::uint16_t number = labelling.production(2, target_.class_of(type).nonterminal);
  if (number != no_production) {
    const Production& production = target_.productions[number];
    const std::span<const OperandSpec> operands = target_.operands_of(production);
    if (operands.size() == 2 && operands[1].kind == OperandSpec::input && production.clobbers == 0)
      return production.rule;
  }
  throw InputError(fmt::format(
      "this target needs a rule 'd:CLASS: copy(a:CLASS)' for {}, with no constraints", name(type)));
}

}  // namespace tessera::codegen
