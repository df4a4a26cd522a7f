#include "cli/targets.hpp"

#include "cli/options.hpp"

namespace tessera::cli {

std::shared_ptr<const DescribedTarget> open_described(const std::string& name) {
  if (names_a_path(name)) return std::make_shared<DescribedTarget>(name);
  return std::make_shared<DescribedTarget>(*built_target(name));
}

std::shared_ptr<const Target> open_target(const std::string& name) {
  if (!names_a_path(name)) return built_target(name);
  const auto described = open_described(name);
  if (!described->grammar().is_machine) throw InputError("'" + name + "' does not describe a machine");
  return {described, &described->target()};
}

}  // namespace tessera::cli
