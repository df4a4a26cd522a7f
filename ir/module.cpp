#include "ir/module.hpp"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <cstring>

namespace tessera::ir {

SignatureId SignatureTable::intern(const Signature& signature) {
  std::size_t hash = signature.fixed_count;
  const auto mix = [&](const Passed& passed) {
    boost::hash_combine(
        hash, std::uint64_t{index(passed.aggregate)} << 16 | index(passed.passing) << 8 | index(passed.type));
  };
  std::for_each(signature.parameters.begin(), signature.parameters.end(), mix);
  std::for_each(signature.results.begin(), signature.results.end(), mix);

  for (auto [match, end] = by_hash_.equal_range(hash); match != end; ++match) {
    if (signatures_[match->second] == signature) return match->second;
  }
  return by_hash_.emplace(hash, signatures_.add(signature))->second;
}

void write_scalar(const DataLayout& layout, Type type, Bits bits, void* destination) {
  auto* bytes = static_cast<char*>(destination);
  std::memcpy(bytes, &bits, byte_width(type));
  if (layout.big_endian) std::reverse(bytes, bytes + byte_width(type));
}

Bits read_scalar(const DataLayout& layout, Type type, const void* source) {
  std::array<char, sizeof(Bits)> bytes{};
  std::memcpy(bytes.data(), source, byte_width(type));
  if (layout.big_endian) std::reverse(bytes.begin(), bytes.begin() + byte_width(type));
  const auto bits = std::bit_cast<Bits>(bytes);
  return is_integer(type) ? integer_bits(type, bits.low) : bits;
}

}  // namespace tessera::ir
