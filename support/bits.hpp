#pragma once

#include <cstdint>

namespace tessera {

/// The low `bits` bits of `value`, read as a signed number. `bits` is from 1 to 64.
constexpr std::int64_t sign_extend(std::uint64_t value, unsigned bits) {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// The low `bits` bits of `value`. `bits` is from 1 to 64.
constexpr std::uint64_t zero_extend(std::uint64_t value, unsigned bits) {
  return value << (64 - bits) >> (64 - bits);
}

constexpr bool fits_signed(std::int64_t value, unsigned bits) {
  return sign_extend(value, bits) == value;
}

constexpr bool fits_unsigned(std::int64_t value, unsigned bits) {
  return value >= 0 && zero_extend(value, bits) == static_cast<std::uint64_t>(value);
}

/// `alignment` is a power of two.
constexpr std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

}  // namespace tessera
