#include "codegen/allocate/allocation_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/errors.hpp"

namespace tessera::codegen {

/// Takes the needs at a block's end to its start.
class AllocationChecker::Walk {
 public:
  Walk(const AllocationChecker& checker, const MachineFunction& allocated, RegMask preserved,
       const Needs& at_end)
      : checker_(checker), allocated_(allocated), preserved_(preserved), at_end_(at_end), needs_(at_end) {}

  Needs run(std::span<const Step> steps) {
    for (std::size_t at = steps.size(); at-- > 0;) {
      const Step& step = steps[at];
      if (step.kind == Step::move) {
        move(step.to, step.from, step.bits);
      } else {
        undo(step.instruction, step.kind == Step::kept);
      }
    }
    return std::move(tidied(needs_));
  }

  static Needs& tidied(Needs& needs) {
    std::ranges::sort(needs);
    needs.erase(std::unique(needs.begin(), needs.end()), needs.end());
    return needs;
  }

  static void require(bool holds, const Need& need, std::string_view fault) {
    constexpr std::array kinds{"register", "slot", "the constant of instruction"};
    if (holds) return;
    throw InternalError(fmt::format("the allocation is wrong: value {} is read from {} {}, {}",
                                    index(need.value), kinds[need.place.kind], need.place.number, fault));
  }

 private:
  static Place place_in(const RegOperand& operand) {
    return {operand.is_in_frame ? Place::slot : Place::reg, index(operand.reg)};
  }

  void note_write(const Need& written) const {
    if (written.place.kind != Place::reg) return;
    const RegMask unsaved =
        preserved_ & ~allocated_.frame.saved_registers & ~allocated_.frame.reserved_registers;
    require(!contains(unsaved, Reg{written.place.number}), written,
            "which the function changes and never saves");
  }

  void move(Place to, Place from, unsigned bits) {
    for (Need& need : needs_) {
      if (need.place != to) continue;
      note_write(need);
      require(need.bits <= bits, need, "which gets only a part of it");
      need.place = from;
    }
  }

  void define(Reg value, Place place) {
    std::erase_if(needs_, [&](const Need& need) {
      require(need.place == place || need.value != value, need, "but is put elsewhere");
      require(need.value == value || need.place != place, need, "which is overwritten before that");
      return need.value == value;
    });
  }

  void undo(std::uint32_t number, bool is_kept) {
    const Instruction& instruction = checker_.instructions_[number];
    const std::span values(checker_.registers_.data() + instruction.first_register,
                           instruction.register_count);
    const std::span<const RegOperand> places = allocated_.registers_of(instruction);
    if (instruction.kind == Instruction::branch) {
      needs_.insert(needs_.end(), at_end_.begin(), at_end_.end());
      tidied(needs_);
    }
    if (instruction.kind == Instruction::constant) {
      const Place own{Place::constant, number};
      std::erase_if(needs_,
                    [&](const Need& need) { return need.value == values[0].reg && need.place == own; });
    }

    if (instruction.kind == Instruction::copy) {
      undo_copy(values[0].reg, values[1].reg, bit_width(instruction.form.type));
      if (is_kept) move(place_in(places[0]), place_in(places[1]), bit_width(instruction.form.type));
    } else if (is_kept) {
      undo_operands(values, places, instruction.kind == Instruction::call);
    } else {
      for (const Need& need : needs_) require(need.value != values[0].reg, need, "but is never made");
    }
  }

  void undo_copy(Reg to, Reg from, unsigned bits) {
    for (Need& need : needs_) {
      if (need.value == to) need = {from, need.place, std::min(need.bits, bits)};
    }
  }

  void undo_operands(std::span<const RegOperand> values, std::span<const RegOperand> places, bool is_call) {
    const auto need_at = [&](std::size_t at) {
      return Need{values[at].reg, place_in(places[at]), bit_width(values[at].type)};
    };
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (values[at].role == RegOperand::use) continue;
      const Need made = need_at(at);
      if (!is_physical(made.value)) note_write(made);
      define(made.value, made.place);
      for (std::size_t other = 0; other < values.size(); ++other) {
        if (values[other].role != RegOperand::use) continue;
        const Need read = need_at(other);
        const bool is_early = values[at].role == RegOperand::early_definition;
        require(!is_early || read.place != made.place || read.value == made.value, read,
                "which its instruction writes first");
        require(read.value != made.value || read.place == made.place || read.place.kind != made.place.kind,
                read, "but is tied to another");
      }
    }
    for_each_register(is_call ? ~preserved_ : 0, [&](Reg reg) { define(reg, place_of(reg)); });
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (values[at].role == RegOperand::use && std::ranges::count(needs_, need_at(at)) == 0)
        needs_.push_back(need_at(at));
    }
  }

  const AllocationChecker& checker_;
  const MachineFunction& allocated_;
  RegMask preserved_;
  const Needs& at_end_;
  Needs needs_;
};

AllocationChecker::AllocationChecker(const MachineFunction& function)
    : instructions_(function.instructions), registers_(function.registers) {}

void AllocationChecker::check(const MachineFunction& allocated, RegMask preserved) {
  IdVector<Label, std::uint32_t> numbers(allocated.label_symbols.size());
  std::set<std::uint32_t, std::greater<>> open;
  for (std::uint32_t block = 0; block < allocated.blocks.size(); ++block) {
    numbers[allocated.blocks[block].label] = block;
    open.insert(block);
  }
  std::vector<std::vector<std::uint32_t>> predecessors(allocated.blocks.size());
  for (const Edge& edge : allocated.edges) predecessors[numbers[edge.to]].push_back(numbers[edge.from]);

  std::vector<Needs> at_end(allocated.blocks.size());
  while (!open.empty()) {
    const std::uint32_t block = open.extract(open.begin()).value();
    const Needs at_start = Walk(*this, allocated, preserved, at_end[block]).run(steps_[block]);
    for (const std::uint32_t before : predecessors[block]) {
      if (std::ranges::includes(at_end[before], at_start)) continue;
      at_end[before].insert(at_end[before].end(), at_start.begin(), at_start.end());
      Walk::tidied(at_end[before]);
      open.insert(before);
    }
    // A virtual register that is needed at the entry has no value, so any place will do for it.
    for (const Need& need : block == 0 ? std::span(at_start) : std::span<const Need>())
      Walk::require(!is_physical(need.value) || need.place == place_of(need.value), need,
                    "where it never arrives");
  }
}

}  // namespace tessera::codegen
