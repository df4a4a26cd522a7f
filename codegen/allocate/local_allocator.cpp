#include "codegen/allocate/local_allocator.hpp"

#include <algorithm>
#include <tuple>

#include "support/errors.hpp"

namespace tessera::codegen {

void LocalAllocator::run(AllocationChecker* checker) {
  checker_ = checker;
  input_.swap(function_.instructions);
  function_.instructions.clear();
  std::ranges::sort(lifetimes_.transfers, {}, [](const Transfer& transfer) {
    return std::tuple(transfer.instruction, transfer.when, transfer.value);
  });
  next_transfer_ = 0;
  for (std::size_t number = 0; number < function_.blocks.size(); ++number) {
    MachineBlock& block = function_.blocks[number];
    busy_throughout_ = lifetimes_.throughout[number];
    if (checker_ != nullptr) checker_->begin_block();
    const std::uint32_t first = std::exchange(block.first, function_.instructions.size());
    for (std::uint32_t at = first; at < block.end; ++at) {
      reading_ = 2 * at;
      allocate(input_[at]);
    }
    block.end = function_.instructions.size();
  }
}

void LocalAllocator::allocate(const Instruction& instruction) {
  pinned_ = 0;
  loaded_.clear();
  to_store_.clear();
  make_way();
  transfer(Transfer::load_before);

  const Reg first =
      instruction.register_count > 0 ? function_.registers[instruction.first_register].reg : Reg{0};
  const bool is_put_off = instruction.kind == Instruction::constant && !is_physical(first) &&
                          lifetimes_.of[first].is_in_frame && lifetimes_.of[first].recipe != Lifetime::none;
  bool is_kept = false;
  if (!is_put_off && (instruction.kind != Instruction::copy || !allocate_copy_with_frame(instruction))) {
    allocate_uses(instruction);
    allocate_definitions(instruction, RegOperand::early_definition);
    allocate_definitions(instruction, RegOperand::definition);
    const RegOperand* operands = function_.registers.data() + instruction.first_register;
    is_kept = instruction.kind != Instruction::copy || operands[0].reg != operands[1].reg;
    if (is_kept) function_.instructions.push_back(instruction);
  }
  if (checker_ != nullptr) checker_->on_instruction(reading_ / 2, is_kept);
  for (const Visitor& visitor : to_store_) store(visitor.value, visitor.reg);
  transfer(Transfer::store_after);
  release_until(reading_ + 1);
}

/// Adds those of the current instruction, up to `last`.
void LocalAllocator::transfer(Transfer::When last) {
  for (; next_transfer_ < lifetimes_.transfers.size(); ++next_transfer_) {
    const Transfer& next = lifetimes_.transfers[next_transfer_];
    if (2 * next.instruction > reading_ || next.when > last) return;
    if (next.when == Transfer::load_before) {
      load(next.reg, next.value);
    } else {
      store(next.value, next.reg);
    }
  }
}

/// A copy to or from the frame is the store or the load itself.
bool LocalAllocator::allocate_copy_with_frame(const Instruction& instruction) {
  const Reg destination = function_.registers[instruction.first_register].reg;
  const Reg source = function_.registers[instruction.first_register + 1].reg;
  const auto is_in_frame = [&](Reg reg) { return !is_physical(reg) && lifetimes_.of[reg].is_in_frame; };
  if (is_in_frame(source)) {
    if (target_.class_of(instruction.form.type).storage == Storage::memory) return false;
    load(is_physical(destination) ? destination : place_definition(destination, reading_ + 1, Reg::none),
         source);
    return true;
  }
  if (is_in_frame(destination)) store(destination, home_of(source));
  return is_in_frame(destination);
}

/// Evicts the local values whose registers this instruction, or a global value, needs.
void LocalAllocator::make_way() {
  for_each_register(held_ & (busy_at(reading_) | busy_at(reading_ + 1)), [&](Reg reg) {
    if (contains(busy_at(reading_), reg) || lifetimes_.of[holders_[index(reg)]].last > reading_) evict(reg);
  });
}

void LocalAllocator::allocate_uses(const Instruction& instruction) {
  const std::uint32_t first = instruction.first_register;
  const std::uint32_t end = first + instruction.register_count;
  bool needs_loads = false;
  Reg defined = Reg::none;
  for (std::uint32_t number = first; number < end; ++number) {
    RegOperand& operand = function_.registers[number];
    if (is_physical(operand.reg)) continue;
    if (operand.role != RegOperand::use) {
      if (operand.role == RegOperand::definition) defined = operand.reg;
    } else if (!lifetimes_.of[operand.reg].is_in_frame) {
      operand.reg = lifetimes_.of[operand.reg].home;
      pinned_ |= mask_of(operand.reg);
    } else if (can_stay_in_frame(operand)) {
      use_in_frame(operand);
    } else {
      needs_loads = true;
    }
  }
  if (!needs_loads) return;

  for (std::uint32_t number = first; number < end; ++number) {
    const RegOperand operand = function_.registers[number];
    if (operand.role != RegOperand::use || operand.is_in_frame || is_physical(operand.reg)) continue;
    auto visitor = std::ranges::find(loaded_, operand.reg, &Visitor::value);
    if (visitor == loaded_.end()) {
      // A value that is both read and written keeps its register through the instruction.
      const RegMask busy = busy_at(reading_) | (operand.reg == defined ? busy_at(reading_ + 1) : 0);
      visitor = loaded_.insert(visitor, {operand.reg, take_register(operand.reg, busy | pinned_, 0, {})});
      pinned_ |= mask_of(visitor->reg);
      load(visitor->reg, visitor->value);
    }
    function_.registers[number].reg = visitor->reg;
  }
}

void LocalAllocator::allocate_definitions(const Instruction& instruction, RegOperand::Role role) {
  const std::uint32_t first = instruction.first_register;
  for (std::uint32_t number = first; number < first + instruction.register_count; ++number) {
    const RegOperand operand = function_.registers[number];
    if (operand.role != role || operand.is_in_frame || is_physical(operand.reg)) continue;
    if (target_.class_of(operand.type).storage == Storage::memory) {
      use_in_frame(function_.registers[number]);
      continue;
    }

    const bool is_early = role == RegOperand::early_definition;
    Reg hint = Reg::none;
    if (!is_early) {
      // The result may take the place of an operand that is not needed any more.
      release_until(reading_);
      pinned_ &= instruction.kind == Instruction::copy ? 0 : held_;
      for (const Visitor& visitor : to_store_) pinned_ |= mask_of(visitor.reg);
      if (instruction.register_count > 1 && !function_.registers[first + 1].is_in_frame)
        hint = function_.registers[first + 1].reg;
    }
    const Reg reg = place_definition(operand.reg, is_early ? reading_ : reading_ + 1, hint);
    pinned_ |= mask_of(reg);
    function_.registers[number].reg = reg;
  }
}

Reg LocalAllocator::place_definition(Reg value, Point from, Reg hint) {
  Lifetime& lifetime = lifetimes_.of[value];
  if (lifetime.home != Reg::none) return lifetime.home;

  const RegMask excluded = pinned_ | busy_at(from) | busy_at(reading_ + 1);
  if (lifetime.is_in_frame) {
    const auto visitor = std::ranges::find(loaded_, value, &Visitor::value);
    const Reg reg = visitor != loaded_.end() ? visitor->reg : take_register(value, excluded, 0, {});
    to_store_.push_back({value, reg});
    return reg;
  }

  RegMask needed_later = 0;
  for (Point point = reading_ + 2; point <= lifetime.last; ++point) needed_later |= lifetimes_.busy[point];
  lifetime.home = take_register(value, excluded, needed_later, {lifetimes_.preferred(lifetime), hint});
  holders_[index(lifetime.home)] = value;
  held_ |= mask_of(lifetime.home);
  return lifetime.home;
}

Reg LocalAllocator::take_register(Reg value, RegMask excluded, RegMask unwelcome,
                                  std::initializer_list<Reg> hints) {
  const RegisterClass& home = target_.class_of(function_.register_types[value]);
  const RegMask allowed = home.members & ~excluded;
  if (allowed == 0) throw InternalError("an instruction needs more registers than its class has");

  RegMask free = allowed & ~held_;
  if (free == 0) {
    Reg victim = Reg::none;
    const auto last_use = [&](Reg reg) { return lifetimes_.of[holders_[index(reg)]].last; };
    for_each_register(allowed, [&](Reg reg) {
      if (victim == Reg::none || last_use(reg) > last_use(victim)) victim = reg;
    });
    evict(victim);
    free = mask_of(victim);
  }
  if ((free & ~unwelcome) != 0) free &= ~unwelcome;

  const auto is_free = [free](Reg reg) { return is_physical(reg) && contains(free, reg); };
  const Reg* hinted = std::ranges::find_if(hints, is_free);
  const Reg chosen = hinted != hints.end() ? *hinted : *std::ranges::find_if(home.order, is_free);
  lifetimes_.written |= mask_of(chosen);
  return chosen;
}

void LocalAllocator::evict(Reg reg) {
  const Reg value = holders_[index(reg)];
  store(value, reg);
  lifetimes_.of[value].home = Reg::none;
  lifetimes_.of[value].is_in_frame = true;
  held_ &= ~mask_of(reg);
}

void LocalAllocator::release_until(Point point) {
  for_each_register(held_, [&](Reg reg) {
    if (lifetimes_.of[holders_[index(reg)]].last <= point) held_ &= ~mask_of(reg);
  });
}

bool LocalAllocator::can_stay_in_frame(const RegOperand& operand) const {
  if (lifetimes_.of[operand.reg].recipe != Lifetime::none) return false;
  if (!operand.may_be_in_frame) return target_.class_of(operand.type).storage == Storage::memory;
  // Only on a little-endian machine does a value's narrower part start where the value does.
  return !target_.info.layout.big_endian || operand.type == function_.register_types[operand.reg];
}

void LocalAllocator::use_in_frame(RegOperand& operand) {
  operand.reg = Reg{index(slot_of(operand.reg))};
  operand.is_in_frame = true;
}

ir::SlotId LocalAllocator::slot_of(Reg value) {
  ir::SlotId& slot = lifetimes_.of[value].slot;
  if (slot == ir::SlotId::none) {
    const ir::Type type = function_.register_types[value];
    slot = function_.frame.slots.add({target_.info.layout.size(type), target_.info.layout.alignment(type)});
  }
  return slot;
}

void LocalAllocator::load(Reg reg, Reg value) {
  if (const std::uint32_t recipe = lifetimes_.of[value].recipe; recipe != Lifetime::none) {
    Instruction& remade = function_.instructions.emplace_back(input_[recipe]);
    remade.note = input_[reading_ / 2].note;
    remade.first_register = function_.registers.size();
    function_.registers.push_back({reg, RegOperand::definition, remade.form.type});
    if (checker_ != nullptr) checker_->on_remake(reg, recipe);
    return;
  }
  if (checker_ != nullptr) checker_->on_load(reg, slot_of(value), function_.register_types[value]);
  forest_.note_position(input_[reading_ / 2].note.position);
  forest_.assign(reg, forest_.load(function_.register_types[value], forest_.slot(slot_of(value))));
  selector_.select_late(forest_);
}

void LocalAllocator::store(Reg value, Reg reg) {
  if (lifetimes_.of[value].recipe != Lifetime::none) return;
  if (checker_ != nullptr) checker_->on_store(slot_of(value), reg, function_.register_types[value]);
  const Tree place = forest_.slot(slot_of(value));
  forest_.note_position(input_[reading_ / 2].note.position);
  forest_.store(place, forest_.reg(reg, function_.register_types[value]));
  selector_.select_late(forest_);
}

}  // namespace tessera::codegen
