// Operations on more than one scalar in memory. None touches a byte outside its area.
#pragma once

#include "codegen/calling_convention.hpp"

namespace tessera::codegen {

/// Calls a function of the C library or of libgcc, and ignores its result.
void call_routine(Forest& forest, CallingConvention& convention, const std::string& name,
                  std::initializer_list<Tree> arguments);

/// Small areas are handled in line; others call the C library.
void copy_memory(Forest& forest, CallingConvention& convention, Tree destination, Tree source, Tree size,
                 std::uint64_t alignment);
void zero_memory(Forest& forest, CallingConvention& convention, Tree destination, Tree size,
                 std::uint64_t alignment);

Tree shifted(Forest& forest, ir::Op op, Tree value, std::int64_t bits);
/// The integer of `type` that has the `size` bytes at a held `address` as its least significant ones.
Tree load_bytes(Forest& forest, ir::Type type, Tree address, unsigned size, std::uint64_t alignment);
/// Stores the `size` least significant bytes of `value`. Both trees are held.
void store_bytes(Forest& forest, Tree address, Tree value, unsigned size, std::uint64_t alignment);

}  // namespace tessera::codegen
