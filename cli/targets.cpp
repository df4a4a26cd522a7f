#include "cli/targets.hpp"

#include "cli/options.hpp"
#include "cli/outside_target.hpp"

namespace tessera::cli {
namespace {

bool names_a_description(const std::string& name) {
  return names_a_path(name) && !names_an_outside_target(name);
}

}  // namespace

std::shared_ptr<const DescribedTarget> open_described(const std::string& name) {
  if (names_a_description(name)) return std::make_shared<DescribedTarget>(name);
  return std::make_shared<DescribedTarget>(*open_target(name));
}

std::shared_ptr<const Target> target_of(const std::shared_ptr<const DescribedTarget>& described) {
  if (!described->grammar().is_machine)
    throw InputError("'" + described->file().name + "' does not describe a machine");
  return {described, &described->target()};
}

std::shared_ptr<const Target> open_target(const std::string& name) {
  if (names_a_description(name)) return target_of(open_described(name));
  if (names_a_path(name)) return {std::shared_ptr<void>(), &load_outside_target(name)};
  return built_target(name);
}

}  // namespace tessera::cli
