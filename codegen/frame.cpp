#include "codegen/frame.hpp"

#include "support/bits.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

enum LandingCell : unsigned { number_cell, address_cell, stack_cell, first_register_cell };

Tree cell_of(Forest& forest, Tree room, unsigned cell) {
  return forest.offset(room, cell * byte_width(forest.pointer_type()));
}

RegMask frame_registers(const Frame& frame) {
  FrameLayout dynamic;
  dynamic.has_dynamic_size = true;
  return frame.reserved_registers(dynamic);
}

}  // namespace

Tree Frame::landing(Forest& forest, CallingConvention&, Tree room) const {
  const Label resumption = forest.new_label();
  forest.store(cell_of(forest, room, number_cell), forest.word(0));
  forest.store(cell_of(forest, room, address_cell), forest.symbol(forest.symbol_of(resumption)));
  forest.store(cell_of(forest, room, stack_cell), forest.hold(stack_pointer(forest)));
  unsigned cell = first_register_cell;
  for_each_register(frame_registers(*this), [&](Reg reg) {
    forest.store(cell_of(forest, room, cell++), forest.reg(reg, forest.pointer_type()));
  });
  forest.start(resumption);
  return forest.load(forest.pointer_type(), cell_of(forest, room, number_cell));
}

/// All is read before the frame is lost, since the room's address may lie in it.
void Frame::jump_out(Forest& forest, CallingConvention&, Tree room, Tree number) const {
  const auto read = [&](unsigned cell) {
    return forest.hold(forest.load(forest.pointer_type(), cell_of(forest, room, cell)));
  };
  forest.store(cell_of(forest, room, number_cell), number);
  const Tree address = read(address_cell);
  const Tree stack = read(stack_cell);
  std::vector<std::pair<Reg, Tree>> registers;
  for_each_register(frame_registers(*this), [&](Reg reg) {
    registers.emplace_back(reg, read(first_register_cell + registers.size()));
  });
  RegMask restored = 0;
  for (const auto& [reg, value] : registers) {
    forest.assign(reg, value);
    restored |= mask_of(reg);
  }
  set_stack_pointer(forest, stack);
  forest.jump_indirect(address, {}, restored);
  forest.start(forest.new_label());
}

std::uint64_t within_frame_limit(std::uint64_t bytes) {
  if (bytes >= frame_size_limit) throw InputError("the stack frame would be 1 GB or larger");
  return bytes;
}

std::uint64_t place_slots(FrameLayout& frame, std::uint64_t reserved, std::int64_t incoming_offset) {
  // Spills are the last slots and the most used, so they get the smallest offsets.
  std::uint64_t used = reserved;
  for (auto slot = frame.slots.rbegin(); slot != frame.slots.rend(); ++slot) {
    if (slot->is_incoming) {
      slot->offset = within_frame_limit(slot->offset + incoming_offset);
    } else {
      used = within_frame_limit(align_up(used + within_frame_limit(slot->size), slot->alignment));
      slot->offset = -static_cast<std::int64_t>(used);
    }
  }
  within_frame_limit(used + frame.outgoing_size);
  return used;
}

std::uint64_t place_slots_upward(FrameLayout& frame, std::uint64_t first) {
  for (auto slot = frame.slots.rbegin(); slot != frame.slots.rend(); ++slot) {
    if (slot->is_incoming) continue;
    slot->offset = align_up(first, slot->alignment);
    first = within_frame_limit(slot->offset + within_frame_limit(slot->size));
  }
  return first;
}

}  // namespace tessera::codegen
