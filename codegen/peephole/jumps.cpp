#include "codegen/peephole/jumps.hpp"

namespace tessera::codegen {
namespace {

using ir::RuleTraits;

constexpr std::uint32_t no_block = UINT32_MAX;
/// Of the way back to a loop's head, in one call of the function.
constexpr float least_hot_frequency = 2;

/// The position after the values of the rule, which start at `at`.
std::uint32_t end_of_values(unsigned rule, std::uint32_t at, const MachineFunction& function,
                            const Target& target) {
  for (const OperandSpec& spec :
       target.operands_of(target.productions[target.rule_traits[rule].production])) {
    if (spec.kind == OperandSpec::value) ++at;
    if (spec.kind == OperandSpec::form)
      at = end_of_values(form_in(function.values[at]).rule, at + 1, function, target);
  }
  return at;
}

/// The label is a branch's last value.
std::uint32_t place_of_label(const Instruction& branch, const MachineFunction& function,
                             const Target& target) {
  return end_of_values(branch.form.rule, branch.first_value, function, target) - 1;
}

}  // namespace

Label target_of(const Instruction& instruction, const MachineFunction& function, const Target& target) {
  return static_cast<Label>(function.values[place_of_label(instruction, function, target)]);
}

template <class Visit>
void Jumps::for_each_branch(const MachineBlock& block, Visit visit) {
  for (std::uint32_t at = block.first; at < block.end; ++at) {
    Instruction& instruction = function_.instructions[at];
    if (instruction.kind == Instruction::branch)
      visit(instruction, positions_[target_of(instruction, function_, target_)]);
  }
}

void Jumps::shorten() {
  number_blocks();
  find_destinations();
  redirect_branches();
  remove_unreached();
  number_blocks();
  remove_idle_jumps();
}

void Jumps::number_blocks() {
  positions_.resize(function_.label_symbols.size());
  for (std::uint32_t at = 0; at < function_.blocks.size(); ++at) positions_[function_.blocks[at].label] = at;
}

/// Going backward resolves a whole run of forward jumps; a loop of jumps ends at one of its own blocks.
void Jumps::find_destinations() {
  const std::uint32_t count = function_.blocks.size();
  destinations_.resize(count);
  for (std::uint32_t at = count; at-- > 0;) {
    const MachineBlock& block = function_.blocks[at];
    std::uint32_t next = at;
    if (block.first == block.end) {
      next = std::min(at + 1, count - 1);
    } else if (kind_at(block.first) == RuleTraits::jump) {
      next = positions_[target_of(function_.instructions[block.first], function_, target_)];
    }
    destinations_[at] = next > at ? destinations_[next] : next;
  }
}

void Jumps::redirect_branches() {
  for (const MachineBlock& block : function_.blocks) {
    for_each_branch(block, [&](Instruction& branch, std::uint32_t position) {
      const MachineBlock& destination = function_.blocks[destinations_[destinations_[position]]];
      function_.values[place_of_label(branch, function_, target_)] = index(destination.label);
      if (target_.rule_traits[branch.form.rule].kind == RuleTraits::jump &&
          destination.first < destination.end && kind_at(destination.first) == RuleTraits::exit) {
        branch = function_.instructions[destination.first];
      }
    });
  }
}

void Jumps::remove_unreached() {
  std::vector<MachineBlock>& blocks = function_.blocks;
  is_reached_.assign(blocks.size(), 0);
  const auto reach = [&](std::uint32_t position) {
    if (position < blocks.size() && std::exchange(is_reached_[position], 1) == 0)
      pending_.push_back(position);
  };
  for (std::uint32_t at = 0; at < blocks.size(); ++at) {
    if (at == 0 || function_.label_symbols[blocks[at].label] != ir::SymbolId::none) reach(at);
  }
  while (!pending_.empty()) {
    const std::uint32_t at = pending_.back();
    pending_.pop_back();
    const MachineBlock& block = blocks[at];
    for_each_branch(block, [&](const Instruction&, std::uint32_t position) { reach(position); });
    const RuleTraits::Kind last = block.first < block.end ? kind_at(block.end - 1) : RuleTraits::plain;
    if (last != RuleTraits::jump && last != RuleTraits::exit) reach(at + 1);
  }
  std::erase_if(blocks, [&](const MachineBlock& block) { return is_reached_[positions_[block.label]] == 0; });
}

void Jumps::remove_idle_jumps() {
  std::vector<MachineBlock>& blocks = function_.blocks;
  next_code_.resize(blocks.size());
  is_entered_.assign(blocks.size(), 0);
  std::uint32_t next_code = blocks.size();
  for (std::uint32_t at = blocks.size(); at-- > 0;) {
    MachineBlock& block = blocks[at];
    next_code_[at] = next_code;
    if (block.first < block.end && kind_at(block.end - 1) == RuleTraits::jump &&
        follows(target_of(function_.instructions[block.end - 1], function_, target_), at)) {
      --block.end;
    }
    if (block.first < block.end) next_code = at;
    if (function_.label_symbols[block.label] != ir::SymbolId::none) is_entered_[at] = 1;
    for_each_branch(block, [&](const Instruction&, std::uint32_t position) { is_entered_[position] = 1; });
  }
}

void Jumps::align_loops() {
  std::vector<MachineBlock>& blocks = function_.blocks;
  loop_ends_.assign(blocks.size(), no_block);
  float frequency = 0;
  for (std::uint32_t at = 0; at < blocks.size(); ++at) {
    // A block of the back end's own is a part of the one before it.
    if (index(blocks[at].label) < function_.frequencies.size())
      frequency = function_.frequencies[blocks[at].label];
    if (frequency < least_hot_frequency) continue;
    for_each_branch(blocks[at], [&](const Instruction&, std::uint32_t head) {
      if (head <= at) loop_ends_[head] = std::min(loop_ends_[head], at);
    });
  }
  std::uint32_t next_head = no_block;
  for (std::uint32_t at = blocks.size(); at-- > 0;) {
    if (loop_ends_[at] != no_block) blocks[at].is_aligned = std::exchange(next_head, at) > loop_ends_[at];
  }
}

}  // namespace tessera::codegen
