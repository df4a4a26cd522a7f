#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>

#include "ir/host/c_library.hpp"
#include "ir/module.hpp"

namespace tessera::ir::interpreter {

/// Zeros that cost nothing until they are touched.
template <class T>
using Zeros = std::unique_ptr<T, decltype(&std::free)>;

template <class T>
Zeros<T> make_zeros(std::size_t count) {
  Zeros<T> zeros(static_cast<T*>(std::calloc(count, sizeof(T))), &std::free);
  if (!zeros) throw std::bad_alloc();
  return zeros;
}

/// Whether a module with this layout can exchange pointers and data with the host's libraries.
bool matches_host(const DataLayout& layout);

/// A program's data and, above it, its stack. With the host's layout, addresses are the host's own.
class Memory {
 public:
  Memory(const DataLayout& layout, std::uint64_t data_size);

  const DataLayout& layout() const { return layout_; }
  bool is_host() const { return is_host_; }

  /// Takes space from the top. Throws `RuntimeFault` if there is none.
  Address push(std::uint64_t size, std::uint64_t alignment);
  Address top() const { return top_; }
  void restore(Address top);

  /// Throws `RuntimeFault` if the bytes are known not to be the program's.
  char* bytes(Address address, std::uint64_t size) const;
  Bits load(Type type, Address address) const {
    return read_scalar(layout_, type, bytes(address, byte_width(type)));
  }
  void store(Type type, Address address, Bits value) {
    write_scalar(layout_, type, value, bytes(address, byte_width(type)));
  }
  void copy(Address destination, Address source, std::uint64_t size);
  void zero(Address destination, std::uint64_t size);

  Address to_address(Bits value) const { return zero_extend(value.low, bit_width(layout_.pointer)); }
  Bits from_address(Address address) const { return integer_bits(layout_.pointer, address); }

 private:
  DataLayout layout_;
  bool is_host_;
  std::uint64_t size_;
  Zeros<char> block_;
  Address first_;
  Address top_;
};

}  // namespace tessera::ir::interpreter
