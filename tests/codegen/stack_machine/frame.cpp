// `enter` puts the frame's base where the caller's stack pointer is, at the first argument.
#include "stack_machine.hpp"

namespace tessera::targets::stack_machine {
namespace {

using namespace codegen;
using ir::Type;

class StackFrame final : public Frame {
 public:
  Tree stack_pointer(Forest& forest) const override { return forest.own(op::stack_pointer, Type::i32); }
  void set_stack_pointer(Forest& forest, Tree value) const override {
    forest.perform(forest.own(op::set_stack_pointer, Type::none, value));
  }

  void lay_out(FrameLayout& frame) const override {
    frame.size = align_up(place_slots(frame, 0, 0), target().stack_alignment) + frame.outgoing_size;
  }
  void prologue(Forest& forest, const FrameLayout& frame) const override {
    forest.perform(forest.own(op::enter, Type::none, forest.word(frame.size)));
  }
  void epilogue(Forest&, const FrameLayout&) const override {}
};

}  // namespace

std::unique_ptr<codegen::Frame> make_frame() {
  return std::make_unique<StackFrame>();
}

}  // namespace tessera::targets::stack_machine
