#pragma once

#include <memory>
#include <string>

#include "cli/described/described_target.hpp"

namespace tessera::cli {

/// `name` is that of a built target, or the path of a description or of a target outside the tree.
std::shared_ptr<const DescribedTarget> open_described(const std::string& name);
/// Throws `InputError` if it is not a machine.
std::shared_ptr<const Target> target_of(const std::shared_ptr<const DescribedTarget>& described);
/// Both in one, for a machine, without reading the description of a built target.
std::shared_ptr<const Target> open_target(const std::string& name);

}  // namespace tessera::cli
