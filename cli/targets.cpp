#include "cli/targets.hpp"

#include "cli/options.hpp"

namespace tessera::cli {

std::shared_ptr<const DescribedTarget> open_described(const std::string& name) {
  if (names_a_path(name)) return std::make_shared<DescribedTarget>(name);
  return std::make_shared<DescribedTarget>(*built_target(name));
}

std::shared_ptr<const Target> target_of(const std::shared_ptr<const DescribedTarget>& described) {
  if (!described->grammar().is_machine)
    throw InputError("'" + described->file().name + "' does not describe a machine");
  return {described, &described->target()};
}

std::shared_ptr<const Target> open_target(const std::string& name) {
  return names_a_path(name) ? target_of(open_described(name)) : built_target(name);
}

}  // namespace tessera::cli
