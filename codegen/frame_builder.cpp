#include "codegen/frame_builder.hpp"

#include <algorithm>

namespace tessera::codegen {
namespace {

constexpr std::ptrdiff_t opening_limit = 3;

/// `edges` are sorted by that end.
std::span<const Edge> edges_with(const std::vector<Edge>& edges, Label Edge::*end, Label label) {
  return {std::ranges::lower_bound(edges, label, {}, end), std::ranges::upper_bound(edges, label, {}, end)};
}

}  // namespace

void FrameBuilder::run() {
  std::vector<Instruction>& instructions = function_.instructions;
  frame_.lay_out(function_.frame);
  body_.swap(instructions);
  const auto select = [&](auto part, std::vector<Instruction>& into) {
    instructions.clear();
    (frame_.*part)(forest_, function_.frame);
    selector_.select_late(forest_);
    into.assign(instructions.begin(), instructions.end());
  };
  select(&Frame::prologue, prologue_);
  function_.frame_states[body_state] = function_.frame_states.back();
  select(&Frame::epilogue, epilogue_);
  if (!find_late_openings()) {
    states_.assign(function_.blocks.size(), State::framed);
    states_[0] = State::opens_frame;
  }

  instructions.clear();
  auto state = states_.begin();
  for (MachineBlock& block : function_.blocks) {
    const std::uint32_t first = instructions.size();
    add_block(block, *state++);
    block.first = first;
    block.end = instructions.size();
  }
}

void FrameBuilder::add_block(const MachineBlock& block, State state) {
  std::vector<Instruction>& instructions = function_.instructions;
  const std::span<Instruction> code = std::span(body_).subspan(block.first, block.end - block.first);
  const auto add = [&](const std::vector<Instruction>& part, std::uint32_t position) {
    for (const Instruction& instruction : part)
      instructions.emplace_back(instruction).note.position = position;
  };
  if (state == State::frameless) {
    for (Instruction& instruction : code) instruction.note.frame_state = entry_state;
  } else if (state == State::opens_frame) {
    add(prologue_, &block == function_.blocks.data() ? 0 : code.front().note.position);
  }
  instructions.insert(instructions.end(), code.begin(), code.end());

  // A `ret` is always the last instruction of its block.
  if (state == State::frameless || code.empty() || code.back().kind != Instruction::ret) return;
  instructions.pop_back();
  add(epilogue_, code.back().note.position);
  instructions.emplace_back(code.back()).note.frame_state = function_.frame_states.size() - 1;
}

bool FrameBuilder::find_late_openings() {
  const FrameLayout& frame = function_.frame;
  if (!function_.is_optimised() || prologue_.empty() || function_.registers.empty() ||
      frame.has_dynamic_size || frame.saved_arguments_size != 0) {
    return false;
  }
  RegMask own = 0;
  for (const Instruction& instruction : prologue_) {
    for (const RegOperand& operand : function_.registers_of(instruction))
      own |= operand.role != RegOperand::use ? mask_of(operand.reg) : 0;
  }
  const auto may_be_live = [&](const RegisterClass& home) { return (home.members & own) != 0; };
  if (std::ranges::any_of(forest_.target().classes, may_be_live) || needs_frame(function_.blocks[0], own))
    return false;

  std::vector<std::uint32_t> needy;
  for (std::uint32_t number = 1; number < function_.blocks.size(); ++number) {
    if (needs_frame(function_.blocks[number], own)) needy.push_back(number);
  }
  spread(std::move(needy));

  // An empty block may stand for an indirect jump, and then never runs.
  for (std::size_t number = 0; number < states_.size(); ++number) {
    const MachineBlock& block = function_.blocks[number];
    if (states_[number] == State::opens_frame && block.first == block.end) return false;
  }
  return states_[0] == State::frameless && std::ranges::count(states_, State::opens_frame) <= opening_limit;
}

/// `own` are the registers that the prologue sets.
bool FrameBuilder::needs_frame(const MachineBlock& block, RegMask own) const {
  const auto touches_frame = [&](const RegOperand& operand) {
    const RegMask kept = operand.role == RegOperand::use ? 0 : function_.frame.saved_registers;
    return operand.is_in_frame || contains(own | kept, operand.reg);
  };
  return std::any_of(body_.begin() + block.first, body_.begin() + block.end,
                     [&](const Instruction& instruction) {
                       return instruction.kind == Instruction::call || instruction.names_slot ||
                              std::ranges::any_of(function_.registers_of(instruction), touches_frame);
                     });
}

/// A block with a frame hands it on, and a block is entered either always or never with one.
void FrameBuilder::spread(std::vector<std::uint32_t> open) {
  IdVector<Label, std::uint32_t> numbers(function_.label_symbols.size());
  for (std::uint32_t number = 0; number < function_.blocks.size(); ++number)
    numbers[function_.blocks[number].label] = number;
  std::vector<Edge> by_source = function_.edges;
  std::vector<Edge> by_target = function_.edges;
  std::ranges::sort(by_source, {}, &Edge::from);
  std::ranges::sort(by_target, {}, &Edge::to);

  states_.assign(function_.blocks.size(), State::frameless);
  for (const std::uint32_t number : open) states_[number] = State::opens_frame;
  const auto raise = [&](Label label, State state) {
    State& own = states_[numbers[label]];
    if (own == State::frameless) open.push_back(numbers[label]);
    return state > own && (own = state, true);
  };
  while (!open.empty()) {
    const Label label = function_.blocks[open.back()].label;
    open.pop_back();
    for (const Edge& edge : edges_with(by_source, &Edge::from, label)) {
      if (!raise(edge.to, State::framed)) continue;
      for (const Edge& other : edges_with(by_target, &Edge::to, edge.to))
        raise(other.from, State::opens_frame);
    }
  }
}

}  // namespace tessera::codegen
