#include "codegen/allocate/lifetimes.hpp"

#include <algorithm>

namespace tessera::codegen {
namespace {

/// The local allocator looks over a value's whole life, so that must be short.
constexpr Point local_span_limit = 256;
constexpr unsigned loop_depth_limit = 6;
constexpr unsigned log_loop_weight = 3;

/// The optimiser has weighed the IR's blocks. Those that the lowering added follow one of them.
void take_frequencies(const MachineFunction& function, Lifetimes& lifetimes) {
  float weight = 1;
  for (const MachineBlock& block : function.blocks) {
    if (index(block.label) < function.frequencies.size()) weight = function.frequencies[block.label];
    lifetimes.weights.push_back(weight);
  }
}

/// Takes each jump backward to close a loop over the blocks between.
void weigh_blocks(const MachineFunction& function, Lifetimes& lifetimes) {
  std::vector<std::uint32_t> loop_ends(function.blocks.size());
  for (const Edge& edge : function.edges) {
    const std::uint32_t from = lifetimes.block_of_label[edge.from];
    const std::uint32_t to = lifetimes.block_of_label[edge.to];
    if (to <= from) loop_ends[to] = std::max(loop_ends[to], from + 1);
  }
  std::vector<std::uint32_t> open_ends;
  for (std::uint32_t block = 0; block < function.blocks.size(); ++block) {
    while (!open_ends.empty() && open_ends.back() <= block) open_ends.pop_back();
    if (loop_ends[block] != 0) open_ends.push_back(loop_ends[block]);
    lifetimes.weights.push_back(1U << log_loop_weight *
                                          std::min<std::size_t>(open_ends.size(), loop_depth_limit));
  }
}

/// Goes backward, so that each list of occurrences ends up in forward order.
class Scanner {
 public:
  Scanner(const MachineFunction& function, RegMask preserved, Lifetimes& lifetimes)
      : function_(function), call_clobbers_(~preserved), lifetimes_(lifetimes) {}

  void scan_block(std::uint32_t number) {
    block_ = number;
    live_ = 0;
    ++region_;
    const MachineBlock& block = function_.blocks[number];
    for (std::uint32_t at = block.end; at-- > block.first;) scan_instruction(at);
  }

 private:
  void scan_instruction(std::uint32_t at) {
    const Instruction& instruction = function_.instructions[at];
    const std::uint32_t first = instruction.first_register;
    const std::uint32_t end = first + instruction.register_count;
    RegMask written = 0;
    RegMask written_early = 0;
    RegMask read = 0;

    for (std::uint32_t number = first; number < end; ++number) {
      const RegOperand& operand = function_.registers[number];
      if (operand.role == RegOperand::use) continue;
      if (is_physical(operand.reg)) {
        (operand.role == RegOperand::definition ? written : written_early) |= mask_of(operand.reg);
      } else {
        Lifetime& lifetime = lifetimes_.of[operand.reg];
        const bool is_remade = instruction.kind == Instruction::constant && !lifetime.is_defined;
        lifetime.is_defined = true;
        lifetime.recipe = is_remade ? at : Lifetime::none;
        add_occurrence(number, 2 * at + 1);
      }
    }
    written |= written_early;
    lifetimes_.written |= written;
    if (instruction.kind == Instruction::call) {
      written |= call_clobbers_;
      ++region_;
    }
    for (std::uint32_t number = first; number < end; ++number) {
      const RegOperand& operand = function_.registers[number];
      if (operand.role != RegOperand::use) continue;
      if (is_physical(operand.reg)) {
        read |= mask_of(operand.reg);
      } else {
        add_occurrence(number, 2 * at);
      }
    }

    lifetimes_.busy[2 * at + 1] = live_ | written;
    live_ = (live_ & ~written) | read;
    lifetimes_.busy[2 * at] = live_ | written_early;
    if (instruction.kind == Instruction::copy)
      add_hints(function_.registers[first].reg, function_.registers[first + 1].reg);
  }

  void add_occurrence(std::uint32_t number, Point point) {
    Lifetime& lifetime = lifetimes_.of[function_.registers[number].reg];
    if (lifetime.first_occurrence == Lifetime::none) {
      lifetime.last = point;
      lifetime.region = region_;
    }
    lifetime.is_global |= lifetime.region != region_ || lifetime.last - point > local_span_limit;
    ++lifetime.occurrence_count;
    lifetime.weight += lifetimes_.weights[block_];
    const bool is_repeat = lifetime.first_occurrence != Lifetime::none &&
                           lifetimes_.occurrences[lifetime.first_occurrence].point == point;
    lifetimes_.occurrences[number] = {lifetime.first_occurrence, point, block_, !is_repeat};
    lifetime.first_occurrence = number;
  }

  void add_hints(Reg destination, Reg source) {
    if (!is_physical(source)) {
      lifetimes_.of[source].hint = destination;
    } else if (!is_physical(destination) &&
               (lifetimes_.of[destination].is_global || lifetimes_.of[destination].hint == Reg::none)) {
      lifetimes_.of[destination].hint = source;
    }
  }

  const MachineFunction& function_;
  RegMask call_clobbers_;
  Lifetimes& lifetimes_;
  std::uint32_t block_ = 0;
  std::uint32_t region_ = 0;
  RegMask live_ = 0;
};

}  // namespace

void Lifetimes::analyse(const Target& target, const MachineFunction& function, RegMask preserved) {
  of.assign(function.register_types.size(), {});
  occurrences.resize(std::max(occurrences.size(), function.registers.size()));
  busy.resize(std::max(busy.size(), 2 * function.instructions.size()));
  throughout.assign(function.blocks.size(), function.frame.reserved_registers);
  weights.clear();
  transfers.clear();
  written = 0;
  block_of_label.resize(function.label_symbols.size());
  for (std::uint32_t block = 0; block < function.blocks.size(); ++block)
    block_of_label[function.blocks[block].label] = block;
  (function.is_optimised() ? take_frequencies : weigh_blocks)(function, *this);

  Scanner scanner(function, preserved, *this);
  for (std::uint32_t block = function.blocks.size(); block-- > 0;) scanner.scan_block(block);

  for (std::uint32_t number = physical_limit; number < of.size(); ++number) {
    Lifetime& lifetime = of[Reg{number}];
    if (lifetime.first_occurrence == Lifetime::none) continue;
    lifetime.is_global |= function.registers[lifetime.first_occurrence].role == RegOperand::use;
    lifetime.is_in_frame = target.class_of(function.register_types[Reg{number}]).storage == Storage::memory;
    if (lifetime.is_in_frame) lifetime.recipe = Lifetime::none;
  }
}

Reg Lifetimes::preferred(const Lifetime& lifetime) const {
  Reg hint = lifetime.hint;
  for (int steps = 0; steps < 3 && hint != Reg::none; ++steps) {
    if (is_physical(hint)) return hint;
    if (of[hint].home != Reg::none) return of[hint].home;
    hint = of[hint].hint;
  }
  return Reg::none;
}

}  // namespace tessera::codegen
