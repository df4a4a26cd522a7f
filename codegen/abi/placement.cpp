#include "codegen/abi/placement.hpp"

#include <algorithm>

namespace tessera::codegen {

void Cursor::refer_to(Placement& value) const {
  value = {value.role, word, nullptr, byte_width(word), byte_width(word), true};
}

void Cursor::take_register(Placement& value, Piece piece) {
  std::span<const Reg>& left = is_float(piece.type) ? floats : integers;
  piece.reg = left.front();
  left = left.subspan(1);
  value.pieces.push_back(piece);
}

bool Cursor::take_integers(Placement& value) {
  const unsigned word_size = byte_width(word);
  const bool is_one_scalar = value.aggregate == nullptr && value.size <= word_size;
  for (unsigned offset = 0; offset < value.size; offset += word_size) {
    if (integers.empty() || value.pieces.size() == value.pieces.capacity()) return false;
    const unsigned size = std::min<std::uint64_t>(word_size, value.size - offset);
    take_register(value, {is_one_scalar ? ir::integer_type(size) : word, offset, size});
  }
  return true;
}

void Cursor::take_stack(Placement& value, std::uint64_t alignment) {
  value.stack_alignment = std::max<std::uint64_t>(value.pieces.empty() ? alignment : 1, byte_width(word));
  value.stack_offset = align_up(stack_size, value.stack_alignment);
  stack_size = *value.stack_offset + align_up(value.size - value.bytes_in_registers(), byte_width(word));
}

}  // namespace tessera::codegen
