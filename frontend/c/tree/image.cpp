#include "frontend/c/tree/image.hpp"

#include <algorithm>

#include "ir/module.hpp"

namespace tessera::c {

Image::AddressIterator Image::first_address_from(std::uint64_t offset) const {
  if (addresses_.empty() || addresses_.back().offset < offset) return addresses_.end();
  return std::partition_point(addresses_.begin(), addresses_.end(),
                              [offset](const Address& address) { return address.offset < offset; });
}

Image::AddressIterator Image::first_address_reaching(const ir::DataLayout& layout,
                                                     std::uint64_t offset) const {
  return first_address_from(offset - std::min<std::uint64_t>(offset, byte_width(layout.pointer) - 1));
}

char* Image::room(std::uint64_t offset, std::uint64_t size) {
  if (bytes_.size() < offset + size) bytes_.resize(offset + size);
  return bytes_.data() + offset;
}

ir::Bits Image::read(const ir::DataLayout& layout, std::uint64_t offset, ir::Type type) const {
  std::array<char, sizeof(ir::Bits)> buffer{};
  if (offset < bytes_.size()) bytes_.copy(buffer.data(), byte_width(type), offset);
  return ir::read_scalar(layout, type, buffer.data());
}

const Image::Address* Image::find_address(const ir::DataLayout& layout, std::uint64_t offset,
                                          std::uint64_t size) const {
  const auto found = first_address_reaching(layout, offset);
  return found != addresses_.end() && found->offset < offset + size ? &*found : nullptr;
}

void Image::clear(const ir::DataLayout& layout, std::uint64_t offset, std::uint64_t size) {
  if (size == 0) return;
  if (offset < bytes_.size()) std::fill_n(bytes_.data() + offset, std::min(size, bytes_.size() - offset), 0);
  addresses_.erase(first_address_reaching(layout, offset), first_address_from(offset + size));
}

void Image::write(const ir::DataLayout& layout, std::uint64_t offset, ir::Type type, ir::Bits bits) {
  clear(layout, offset, byte_width(type));
  if (bits != ir::Bits{}) ir::write_scalar(layout, type, bits, room(offset, byte_width(type)));
}

void Image::write_bit_field(const ir::DataLayout& layout, std::uint64_t offset, const Member& field,
                            std::uint64_t value) {
  for (const BitPiece& piece : BitPieces(field, layout.big_endian)) {
    const std::uint64_t mask = zero_extend(-1, piece.width) << piece.shift;
    const std::uint64_t others = read(layout, offset + piece.offset, piece.type).low & ~mask;
    const std::uint64_t own = (value >> piece.value_shift << piece.shift) & mask;
    write(layout, offset + piece.offset, piece.type, {others | own});
  }
}

void Image::write_address(const ir::DataLayout& layout, std::uint64_t offset, expr::AddressConstant target) {
  clear(layout, offset, byte_width(layout.pointer));
  room(offset, byte_width(layout.pointer));
  addresses_.insert(first_address_from(offset), {offset, target});
}

void Image::copy(const ir::DataLayout& layout, std::uint64_t offset, const Image& source,
                 std::uint64_t source_offset, std::uint64_t size) {
  clear(layout, offset, size);
  if (source_offset >= source.bytes_.size()) return;
  const std::uint64_t count = std::min(size, source.bytes_.size() - source_offset);
  source.bytes_.copy(room(offset, count), count, source_offset);
  const auto end = source.first_address_from(source_offset + size);
  for (auto address = source.first_address_from(source_offset); address != end; ++address) {
    write_address(layout, address->offset - source_offset + offset, address->target);
  }
}

}  // namespace tessera::c
