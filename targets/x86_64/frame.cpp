// From the top: incoming arguments, the return address, the saved registers, the slots, and the outgoing
// arguments (where %rsp points). If `allocate` moves %rsp, %rbp keeps its first value.
#include "x86_64.hpp"

namespace tessera::targets::x86_64 {
namespace {

using namespace codegen;
using ir::Type;

constexpr std::int64_t word_size = 8;
/// Below %rsp, which a function that calls nothing may use.
constexpr std::uint64_t red_zone_size = 128;

/// With the return address.
std::uint64_t pushed_size(const FrameLayout& frame) {
  return word_size * (1 + std::popcount(frame.saved_registers));
}

class SystemVFrame final : public Frame {
 public:
  Tree stack_pointer(Forest& forest) const override { return forest.reg(reg::rsp, Type::i64); }
  void set_stack_pointer(Forest& forest, Tree value) const override { forest.assign(reg::rsp, value); }
  RegMask reserved_registers(const FrameLayout& frame) const override {
    return frame.has_dynamic_size ? mask_of(reg::rbp) : 0;
  }

  void lay_out(FrameLayout& frame) const override {
    frame.base = frame.has_dynamic_size ? reg::rbp : reg::rsp;
    frame.saved_registers |= reserved_registers(frame);
    const std::uint64_t pushed = pushed_size(frame);
    const std::uint64_t whole =
        align_up(place_slots_upward(frame, frame.outgoing_size) + pushed, target().stack_alignment);
    const bool fits_red_zone = !frame.has_calls && !frame.has_dynamic_size && whole - pushed <= red_zone_size;
    frame.size = fits_red_zone ? 0 : whole - pushed;
    for (FrameSlot& slot : frame.slots) {
      if (slot.is_incoming) slot.offset = within_frame_limit(slot.offset + whole);
      if (fits_red_zone) slot.offset -= whole - pushed;
    }
  }

  void prologue(Forest& forest, const FrameLayout& frame) const override {
    FrameState state{reg::rsp, word_size};
    forest.note_frame(state);
    for_each_register(frame.saved_registers, [&](Reg saved) {
      forest.perform(forest.own(op::push, Type::none, forest.reg(saved, Type::i64)));
      state = {reg::rsp, state.offset + word_size, state.saved | mask_of(saved)};
      forest.note_save(saved, state.offset);
      forest.note_frame(state);
    });
    set_stack_pointer(forest, forest.offset(stack_pointer(forest), -frame.size));
    state.offset += frame.size;
    forest.note_frame(state);
    if (!frame.has_dynamic_size) return;
    forest.assign(reg::rbp, stack_pointer(forest));
    forest.note_frame({reg::rbp, state.offset, state.saved});
  }

  /// What is popped stays in the red zone, so it still counts as saved.
  void epilogue(Forest& forest, const FrameLayout& frame) const override {
    set_stack_pointer(forest, forest.offset(forest.reg(frame.base, Type::i64), frame.size));
    FrameState state{reg::rsp, pushed_size(frame), frame.saved_registers};
    forest.note_frame(state);
    for (RegMask left = frame.saved_registers; left != 0;) {
      const auto last = static_cast<Reg>(std::bit_width(left) - 1);
      left &= ~mask_of(last);
      forest.assign(last, forest.own(op::pop, Type::i64));
      state.offset -= word_size;
      forest.note_frame(state);
    }
  }
};

}  // namespace

std::unique_ptr<codegen::Frame> make_frame() {
  return std::make_unique<SystemVFrame>();
}

}  // namespace tessera::targets::x86_64
