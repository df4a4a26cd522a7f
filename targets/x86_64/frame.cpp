// From the top: incoming arguments, the return address, the caller's %rbp (where %rbp points), the saved
// registers, the slots, what `allocate` takes, and the outgoing arguments (where %rsp points).
#include "x86_64.hpp"

namespace tessera::targets::x86_64 {
namespace {

using namespace codegen;
using ir::Type;

constexpr std::int64_t word_size = 8;
constexpr std::int64_t incoming_offset = 2 * word_size;

std::int64_t saved_size(const FrameLayout& frame) {
  return word_size * std::popcount(frame.saved_registers);
}

bool is_needed(const FrameLayout& frame) {
  return frame.size > 0 || !frame.slots.empty() || frame.has_calls || frame.has_dynamic_size;
}

class SystemVFrame final : public Frame {
 public:
  Tree stack_pointer(Forest& forest) const override { return forest.reg(reg::rsp, Type::i64); }
  void set_stack_pointer(Forest& forest, Tree value) const override { forest.assign(reg::rsp, value); }

  void lay_out(FrameLayout& frame) const override {
    frame.base = reg::rbp;
    const std::uint64_t used = place_slots(frame, saved_size(frame), incoming_offset);
    frame.size = align_up(used, target().stack_alignment) + frame.outgoing_size;
  }

  void prologue(Forest& forest, const FrameLayout& frame) const override {
    if (!is_needed(frame)) return;
    const auto push = [&](Reg saved) {
      forest.perform(forest.own(op::push, Type::none, forest.reg(saved, Type::i64)));
    };
    push(reg::rbp);
    forest.assign(reg::rbp, stack_pointer(forest));
    for_each_register(frame.saved_registers, push);
    set_stack_pointer(forest, forest.offset(stack_pointer(forest), saved_size(frame) - frame.size));
  }

  void epilogue(Forest& forest, const FrameLayout& frame) const override {
    if (!is_needed(frame)) return;
    std::int64_t offset = 0;
    for_each_register(frame.saved_registers, [&](Reg saved) {
      offset -= word_size;
      forest.assign(saved, forest.load(Type::i64, forest.offset(forest.reg(reg::rbp, Type::i64), offset)));
    });
    forest.perform(forest.own(op::leave));
  }
};

}  // namespace

std::unique_ptr<codegen::Frame> make_frame() {
  return std::make_unique<SystemVFrame>();
}

}  // namespace tessera::targets::x86_64
