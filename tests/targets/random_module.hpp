#pragma once

#include "ir/module.hpp"

namespace tessera::testing {

/// A module whose `entry(i64) -> i64` is defined on every input, and sums up all that it computed. It uses
/// every arithmetic operator on every type, with more live values than any machine has registers.
ir::Module make_random_module(const ir::DataLayout& layout, unsigned seed);

}  // namespace tessera::testing
