#include "codegen/abi/standard_frame.hpp"

#include "codegen/target.hpp"

namespace tessera::codegen {

template <class Visit>
std::uint64_t StandardFrame::for_each_saved(const FrameLayout& frame, Visit visit) const {
  std::uint64_t offset = frame.outgoing_size;
  for_each_register(frame.saved_registers, [&](Reg reg) {
    ir::Type type = target_.info.layout.pointer;
    for (const RegisterClass& home : target_.classes) {
      if (contains(home.members, reg)) type = home.widest;
    }
    offset = align_up(offset, target_.info.layout.alignment(type));
    visit(reg, type, offset);
    offset += byte_width(type);
  });
  return offset;
}

void StandardFrame::lay_out(FrameLayout& frame) const {
  frame.base = frame.has_dynamic_size ? frame_pointer_ : stack_pointer_;
  if (frame.has_dynamic_size) frame.saved_registers |= mask_of(frame_pointer_);
  if (frame.has_calls) frame.saved_registers |= mask_of(return_address_);

  const std::uint64_t used = place_slots_upward(frame, for_each_saved(frame, [](auto...) {}));
  frame.size = align_up(used + frame.saved_arguments_size, target_.stack_alignment);
  for (FrameSlot& slot : frame.slots) {
    if (slot.is_incoming) slot.offset = within_frame_limit(slot.offset + frame.size);
  }
}

void StandardFrame::prologue(Forest& forest, const FrameLayout& frame) const {
  forest.note_frame({stack_pointer_});
  set_stack_pointer(forest, forest.offset(stack_pointer(forest), -frame.size));
  forest.note_frame({stack_pointer_, frame.size});
  for_each_saved(frame, [&](Reg reg, ir::Type type, std::uint64_t offset) {
    forest.store(forest.offset(stack_pointer(forest), offset), forest.reg(reg, type));
    forest.note_save(reg, frame.size - offset);
  });
  forest.note_frame({stack_pointer_, frame.size, frame.saved_registers});
  if (!frame.has_dynamic_size) return;
  forest.assign(frame_pointer_, stack_pointer(forest));
  forest.note_frame({frame_pointer_, frame.size, frame.saved_registers});
}

void StandardFrame::epilogue(Forest& forest, const FrameLayout& frame) const {
  if (frame.has_dynamic_size) set_stack_pointer(forest, forest.reg(frame_pointer_, forest.pointer_type()));
  forest.note_frame({stack_pointer_, frame.size, frame.saved_registers});
  for_each_saved(frame, [&](Reg reg, ir::Type type, std::uint64_t offset) {
    forest.assign(reg, forest.load(type, forest.offset(stack_pointer(forest), offset)));
  });
  set_stack_pointer(forest, forest.offset(stack_pointer(forest), frame.size));
  forest.note_frame({stack_pointer_});
}

}  // namespace tessera::codegen
