#pragma once

#include "codegen/forest.hpp"

namespace tessera::codegen {

class CallingConvention;

/// A target's stack frame. The stack grows downward.
class Frame {
 public:
  virtual ~Frame() = default;

  virtual Tree stack_pointer(Forest& forest) const = 0;
  virtual void set_stack_pointer(Forest& forest, Tree value) const = 0;

  /// The registers of a class that the frame needs for itself, once the function's trees are known.
  virtual RegMask reserved_registers(const FrameLayout&) const { return 0; }
  /// The IR's `landing` and `jump_out`, with held operands. By default the room keeps the stack pointer, the
  /// registers that a frame of dynamic size reserves, and an address to go on from.
  virtual Tree landing(Forest& forest, CallingConvention& convention, Tree room) const;
  virtual void jump_out(Forest& forest, CallingConvention& convention, Tree room, Tree number) const;
  /// Sets the frame's base and size, and the offset of each slot.
  virtual void lay_out(FrameLayout& frame) const = 0;
  /// These run after register allocation, so their trees must need no register that they do not name.
  virtual void prologue(Forest& forest, const FrameLayout& frame) const = 0;
  virtual void epilogue(Forest& forest, const FrameLayout& frame) const = 0;
};

inline constexpr std::uint64_t frame_size_limit = std::uint64_t{1} << 30;

/// Returns `bytes`, or throws `InputError`.
std::uint64_t within_frame_limit(std::uint64_t bytes);

/// Places the slots below a base that is aligned like the stack, after `reserved` bytes, and the incoming
/// ones from `incoming_offset` above it. Returns the bytes used below the base, or throws `InputError` past
/// the limit.
std::uint64_t place_slots(FrameLayout& frame, std::uint64_t reserved, std::int64_t incoming_offset);

/// Places the slots but the incoming ones upward from `first`, and returns the offset after the last.
std::uint64_t place_slots_upward(FrameLayout& frame, std::uint64_t first);

}  // namespace tessera::codegen
