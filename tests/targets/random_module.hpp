#pragma once

#include "ir/module.hpp"

namespace tessera::testing {

/// A module whose `entry(i64) -> i64` is defined on every input, and sums up all that it computed. It uses
/// every arithmetic operator on every type, with more live values than any machine has registers,
/// punned memory, and every shape of control flow. The layout has 64-bit pointers.
ir::Module make_random_module(const ir::DataLayout& layout, unsigned seed);

inline constexpr std::array<std::uint64_t, 3> entry_arguments{0, 5, 0x8765'4321'FEDC'BA98};
/// What `entry` gives for those.
using Results = std::vector<std::uint64_t>;

Results interpret_entry(const ir::Module& module);
/// `object` is for the host, and may go into a shared library.
Results run_entry(const std::string& object);

}  // namespace tessera::testing
