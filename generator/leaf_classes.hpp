// The tests on a leaf split its values into classes. A class is the mask of the tests that hold.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mdesc/grammar.hpp"

namespace tessera::generator {

std::uint64_t leaf_class(std::int64_t value, std::span<const mdesc::Guard> tests,
                         const mdesc::Grammar& grammar);

/// Every class that some value has, and perhaps a few that none has, sorted. Nothing if there are too many.
std::optional<std::vector<std::uint64_t>> leaf_classes(std::span<const mdesc::Guard> tests,
                                                       const mdesc::Grammar& grammar, unsigned bits = 64);

/// Values of that width at and around the edges of the classes, the plainest first.
std::vector<std::int64_t> leaf_samples(std::span<const mdesc::Guard> tests, const mdesc::Grammar& grammar,
                                       unsigned bits);

}  // namespace tessera::generator
