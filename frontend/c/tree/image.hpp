#pragma once

#include <string>
#include <vector>

#include "frontend/c/tree/expression.hpp"
#include "frontend/c/types/record.hpp"
#include "ir/target_info.hpp"

namespace tessera::c {

/// The initial contents of a static object. A write replaces whatever it overlaps.
class Image {
 public:
  struct Address {
    std::uint64_t offset;
    expr::AddressConstant target;
  };

  Image() = default;
  explicit Image(std::string bytes) : bytes_(std::move(bytes)) {}

  /// The start of the contents; the rest is zeros.
  const std::string& bytes() const { return bytes_; }
  std::string take_bytes() { return std::move(bytes_); }
  /// Sorted by offset.
  const std::vector<Address>& addresses() const { return addresses_; }

  ir::Bits read(const ir::DataLayout& layout, std::uint64_t offset, ir::Type type) const;
  /// The first address that overlaps the range, or null.
  const Address* find_address(const ir::DataLayout& layout, std::uint64_t offset, std::uint64_t size) const;

  void clear(const ir::DataLayout& layout, std::uint64_t offset, std::uint64_t size);
  void write(const ir::DataLayout& layout, std::uint64_t offset, ir::Type type, ir::Bits bits);
  void write_bit_field(const ir::DataLayout& layout, std::uint64_t offset, const Member& field,
                       std::uint64_t value);
  void write_address(const ir::DataLayout& layout, std::uint64_t offset, expr::AddressConstant target);
  void copy(const ir::DataLayout& layout, std::uint64_t offset, const Image& source,
            std::uint64_t source_offset, std::uint64_t size);

 private:
  using AddressIterator = std::vector<Address>::const_iterator;

  AddressIterator first_address_from(std::uint64_t offset) const;
  AddressIterator first_address_reaching(const ir::DataLayout& layout, std::uint64_t offset) const;
  char* room(std::uint64_t offset, std::uint64_t size);

  std::string bytes_;
  std::vector<Address> addresses_;
};

}  // namespace tessera::c
