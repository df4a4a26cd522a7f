#pragma once

#include "codegen/frame.hpp"

namespace tessera::codegen {

/// The frame of a machine whose calls leave the return address in a register. From the top: the incoming
/// arguments, those saved for `va_arg`, the slots, the saved registers, and the outgoing arguments.
///
/// Slots are addressed upward from the stack pointer. Where `allocate` moves that, the frame pointer keeps
/// its first value. The description must add any constant to the stack pointer without a register of a class.
class StandardFrame : public Frame {
 public:
  StandardFrame(const Target& target, Reg stack_pointer, Reg frame_pointer, Reg return_address)
      : target_(target),
        stack_pointer_(stack_pointer),
        frame_pointer_(frame_pointer),
        return_address_(return_address) {}

  Tree stack_pointer(Forest& forest) const override {
    return forest.reg(stack_pointer_, forest.pointer_type());
  }
  void set_stack_pointer(Forest& forest, Tree value) const override { forest.assign(stack_pointer_, value); }

  RegMask reserved_registers(const FrameLayout& frame) const override {
    return frame.has_dynamic_size ? mask_of(frame_pointer_) : 0;
  }
  void lay_out(FrameLayout& frame) const override;
  void prologue(Forest& forest, const FrameLayout& frame) const override;
  void epilogue(Forest& forest, const FrameLayout& frame) const override;

 private:
  /// Calls `visit(reg, type, offset)`, and returns the offset after the last.
  template <class Visit>
  std::uint64_t for_each_saved(const FrameLayout& frame, Visit visit) const;

  const Target& target_;
  Reg stack_pointer_;
  Reg frame_pointer_;
  Reg return_address_;
};

}  // namespace tessera::codegen
