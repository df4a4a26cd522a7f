#include "ir/interpreter/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "ir/interpreter/interpreter.hpp"

namespace tessera::ir::interpreter {
namespace {

constexpr std::uint64_t stack_size = std::uint64_t{64} << 20;
/// No address below this one is valid, so that the use of a null pointer is caught.
constexpr Address lowest_address = 4096;

std::uint64_t size_for(const DataLayout& layout, std::uint64_t data_size) {
  const std::uint64_t addressable = zero_extend(UINT64_MAX, bit_width(layout.pointer)) - lowest_address;
  if (data_size >= std::min(addressable, UINT64_MAX / 2)) {
    throw InputError("the program's data does not fit in its address space");
  }
  return std::min(data_size + stack_size, addressable);
}

}  // namespace

bool matches_host(const DataLayout& layout) {
  return byte_width(layout.pointer) == sizeof(void*) &&
         layout.big_endian == (std::endian::native == std::endian::big);
}

Memory::Memory(const DataLayout& layout, std::uint64_t data_size)
    : layout_(layout),
      is_host_(matches_host(layout)),
      size_(size_for(layout, data_size)),
      block_(make_zeros<char>(size_)),
      first_(is_host_ ? reinterpret_cast<Address>(block_.get()) : lowest_address),
      top_(first_) {}

Address Memory::push(std::uint64_t size, std::uint64_t alignment) {
  const Address address = align_up(top_, alignment);
  if (address - first_ > size_ || size > size_ - (address - first_)) throw RuntimeFault("stack overflow");
  top_ = address + size;
  return address;
}

void Memory::restore(Address top) {
  if (top - first_ > size_) throw RuntimeFault("the stack is restored to a place that was never saved");
  top_ = top;
}

char* Memory::bytes(Address address, std::uint64_t size) const {
  if (address < lowest_address) throw RuntimeFault("access through a null pointer");
  if (is_host_) return reinterpret_cast<char*>(address);
  if (address > top_ || size > top_ - address) {
    throw RuntimeFault(fmt::format("access to {:#x}, outside the program's memory", address));
  }
  return block_.get() + (address - first_);
}

void Memory::copy(Address destination, Address source, std::uint64_t size) {
  if (size > 0) std::memmove(bytes(destination, size), bytes(source, size), size);
}

void Memory::zero(Address destination, std::uint64_t size) {
  if (size > 0) std::memset(bytes(destination, size), 0, size);
}

}  // namespace tessera::ir::interpreter
