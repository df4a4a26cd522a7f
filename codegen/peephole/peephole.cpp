// One forward pass. Each instruction looks back over those that must have run just before it.
#include "codegen/peephole/peephole.hpp"

namespace tessera::codegen {
namespace {

using ir::PeepholeMask;
using ir::PeepholeRule;
using ir::RuleTraits;

constexpr std::size_t look_back_limit = 8;
constexpr unsigned earlier_step = 0;
constexpr unsigned later_step = 1;

}  // namespace

void Peephole::run(bool has_volatile, bool aligns_loops) {
  jumps_.shorten();
  if (aligns_loops && target_.block_alignment() > 1) jumps_.align_loops();

  allowed_ = 0;
  for (std::size_t number = 0; number < target_.peepholes.size(); ++number) {
    const PeepholeRule& rule = target_.peepholes[number];
    if (!has_volatile || !rule.touches_memory) allowed_ |= PeepholeMask{1} << number;
    for (const unsigned step : {earlier_step, later_step})
      with_inner_step_[step] |= PeepholeMask{rule.has_inner_step[step]} << number;
  }

  input_.swap(function_.instructions);
  function_.instructions.clear();
  passed_.clear();
  for (std::size_t position = 0; position < function_.blocks.size(); ++position) {
    MachineBlock& block = function_.blocks[position];
    if (jumps_.is_entered(position)) passed_.clear();
    const std::uint32_t first = std::exchange(block.first, function_.instructions.size());
    for (std::uint32_t at = first; at < block.end; ++at) add(input_[at], position);
    block.end = function_.instructions.size();
  }
}

void Peephole::add(const Instruction& instruction, std::size_t block) {
  Passed later{instruction, target_.rule_traits[instruction.form.rule].kind,
               rules_with(instruction, earlier_step), 0, 0};
  for (const RegOperand& operand : function_.registers_of(instruction)) {
    const bool is_written = operand.role != RegOperand::use;
    if (operand.is_in_frame) {
      if (is_written && later.kind == RuleTraits::plain) later.kind = RuleTraits::barrier;
      continue;
    }
    later.named |= mask_of(operand.reg);
    if (is_written) later.written |= mask_of(operand.reg);
  }
  // Instructions that use a slot do not name the frame's register.
  if (function_.frame.base != Reg::none) later.named |= mask_of(function_.frame.base);
  if (!improve(later, block)) append(later);
}

bool Peephole::improve(const Passed& later, std::size_t block) {
  const PeepholeMask wanted = rules_with(later.instruction, later_step);
  if (wanted == 0 && later.instruction.kind != Instruction::copy) return false;

  RegMask written_between = 0;
  for (std::size_t back = 1; back <= std::min(passed_.size(), look_back_limit); ++back) {
    const Passed earlier = passed_[passed_.size() - back];
    if ((earlier.named & written_between) == 0) {
      if (repeats_copy(earlier.instruction, later.instruction)) return true;
      for (PeepholeMask rules = wanted & earlier.rules; rules != 0; rules &= rules - 1) {
        const unsigned rule = std::countr_zero(rules);
        const PeepholeRule::Relation relation = target_.peepholes[rule].relation;
        if (back > 1 && relation != PeepholeRule::since) continue;
        if (relation == PeepholeRule::over &&
            (earlier.kind != RuleTraits::branch || later.kind != RuleTraits::jump ||
             !jumps_.follows(target_of(earlier.instruction, function_, target_), block))) {
          continue;
        }
        if (apply(rule, earlier, later)) return true;
      }
    }
    if (earlier.kind != RuleTraits::plain && earlier.kind != RuleTraits::branch) break;
    written_between |= earlier.written;
  }
  return false;
}

/// The new instruction keeps the later one's list of registers. Its values say where the two have their
/// operands.
bool Peephole::apply(unsigned rule, const Passed& earlier, Passed later) {
  std::vector<std::int64_t>& values = function_.values;
  const std::uint32_t first_value = values.size();
  for (const Instruction& step : {earlier.instruction, later.instruction})
    values.push_back(std::bit_cast<std::int64_t>(OperandPlaces{step.first_register, step.first_value}));
  later.instruction.form.rule = target_.rule_traits.size() + rule;
  later.instruction.first_value = first_value;
  later.instruction.kind = Instruction::plain;
  later.rules = 0;

  const std::optional<bool> has_code = try_out(later.instruction);
  if (!has_code) {
    values.resize(first_value);
    return false;
  }
  if (observer_ != nullptr) observer_->on_peephole(later.instruction.form.rule);
  const PeepholeRule::Relation relation = target_.peepholes[rule].relation;
  if (relation == PeepholeRule::then || relation == PeepholeRule::over) {
    later.instruction.note = earlier.instruction.note;
    function_.instructions.back() = later.instruction;
    passed_.clear();
  } else if (*has_code) {
    append(later);
  }
  return true;
}

/// Whether the later instruction copies between two registers that the earlier one made equal.
bool Peephole::repeats_copy(const Instruction& earlier, const Instruction& later) const {
  if (earlier.kind != Instruction::copy || later.kind != Instruction::copy ||
      earlier.form.type != later.form.type)
    return false;
  const std::span<const RegOperand> first = function_.registers_of(earlier);
  const std::span<const RegOperand> second = function_.registers_of(later);
  return !first[0].is_in_frame && !first[1].is_in_frame && !second[0].is_in_frame && !second[1].is_in_frame &&
         mask_of(first[0].reg, first[1].reg) == mask_of(second[0].reg, second[1].reg);
}

PeepholeMask Peephole::rules_with(const Instruction& instruction, unsigned step) const {
  const PeepholeMask rules = target_.rule_traits[instruction.form.rule].steps[step] & allowed_;
  if ((rules & with_inner_step_[step]) == 0) return rules;
  const Form inner = form_in(function_.values[instruction.first_value]);
  return rules & (~with_inner_step_[step] | target_.rule_traits[inner.rule].inner_steps[step]);
}

std::optional<bool> Peephole::try_out(const Instruction& instruction) {
  if (target_.encode) {
    const bool has_code = encoder_.size_of(function_, instruction) > 0;
    return encoder_.is_approved() ? std::optional(has_code) : std::nullopt;
  }
  text_.clear();
  printer_.print(function_, instruction);
  return printer_.is_approved() ? std::optional(!text_.empty()) : std::nullopt;
}

void Peephole::append(const Passed& passed) {
  function_.instructions.push_back(passed.instruction);
  passed_.push_back(passed);
}

}  // namespace tessera::codegen
