// The slots lie below `$0`, and the area for calls below them. The stack pointer is that of the dynamic
// stack.
#include <algorithm>

#include "codegen/lower/memory.hpp"
#include "pcode.hpp"
#include "runtime/pcode/call_area.hpp"

namespace tessera::targets::pcode {
namespace {

using namespace codegen;
using ir::Type;

/// Where a function that moves the stack pointer keeps its first value.
Tree saved_pointer(Forest& forest, const FrameLayout& frame) {
  return forest.slot(static_cast<ir::SlotId>(frame.slots.size() - 1));
}

class PcodeFrame final : public Frame {
 public:
  Tree stack_pointer(Forest& forest) const override { return forest.own(op::get_dynamic, Type::i64); }
  void set_stack_pointer(Forest& forest, Tree value) const override {
    forest.perform(forest.own(op::set_dynamic, Type::none, value));
  }

  // The P-machine provides these two itself.
  Tree landing(Forest& forest, CallingConvention& convention, Tree room) const override {
    Tree number = Tree::none;
    convention.call({{{Type::i64}}, {{Type::i32}}}, forest.symbol(forest.symbols().routine("_setjmp")),
                    {&room, 1}, {&number, 1});
    return forest.resize(Type::i64, number);
  }
  void jump_out(Forest& forest, CallingConvention& convention, Tree room, Tree number) const override {
    call_routine(forest, convention, "_longjmp", {room, forest.resize(Type::i32, number)});
  }

  void lay_out(FrameLayout& frame) const override {
    if (frame.has_dynamic_size) frame.slots.add({sizeof(std::uint64_t), sizeof(std::uint64_t)});
    // No parameter is at offset 0, so the calling convention marks the area for calls in that way.
    const auto area = std::ranges::find_if(
        frame.slots, [](const FrameSlot& slot) { return slot.is_incoming && slot.offset == 0; });
    frame.outgoing_size = area->size;
    frame.size = align_up(place_slots(frame, 0, 0), tessera::pcode::CallArea::alignment) + area->size;
    area->offset = -static_cast<std::int64_t>(frame.size);
  }

  void prologue(Forest& forest, const FrameLayout& frame) const override {
    forest.perform(forest.own(op::enter, Type::none, forest.word(frame.size)));
    if (frame.has_dynamic_size) forest.store(saved_pointer(forest, frame), stack_pointer(forest));
  }
  void epilogue(Forest& forest, const FrameLayout& frame) const override {
    if (frame.has_dynamic_size)
      set_stack_pointer(forest, forest.load(Type::i64, saved_pointer(forest, frame)));
  }
};

}  // namespace

std::unique_ptr<codegen::Frame> make_frame() {
  return std::make_unique<PcodeFrame>();
}

}  // namespace tessera::targets::pcode
