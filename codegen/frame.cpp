#include "codegen/frame.hpp"

#include "support/bits.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {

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
