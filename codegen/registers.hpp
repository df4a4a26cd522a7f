#pragma once

#include <bit>
#include <cstdint>

#include "support/id_vector.hpp"

namespace tessera::codegen {

/// A register of the machine, in the order of its description, or from `physical_limit` on a virtual one.
enum class Reg : std::uint32_t { none = UINT32_MAX };
inline constexpr unsigned physical_limit = 64;

constexpr bool is_physical(Reg reg) {
  return index(reg) < physical_limit;
}

/// A set of the machine's registers.
using RegMask = std::uint64_t;

template <class... Regs>
constexpr RegMask mask_of(Regs... regs) {
  return (RegMask{0} | ... | (RegMask{1} << index(regs)));
}

constexpr bool contains(RegMask mask, Reg reg) {
  return (mask & mask_of(reg)) != 0;
}

template <class Visit>
void for_each_register(RegMask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<Reg>(std::countr_zero(mask)));
}

}  // namespace tessera::codegen
