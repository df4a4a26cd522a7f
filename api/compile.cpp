#include "api/compile.hpp"

#include <algorithm>

#include "codegen/back_end.hpp"
#include "support/errors.hpp"
#include "targets/registry.hpp"

namespace tessera {
namespace {

const codegen::Target& target_of(const ir::TargetInfo& info) {
  for (const codegen::Target* target : targets::all()) {
    if (&target->info == &info) return *target;
  }
  throw InputError("'" + info.name + "' is not one of the known targets");
}

}  // namespace

std::vector<const ir::TargetInfo*> known_targets() {
  std::vector<const ir::TargetInfo*> infos;
  for (const codegen::Target* target : targets::all()) infos.push_back(&target->info);
  return infos;
}

const ir::TargetInfo* find_target(std::string_view name) {
  for (const ir::TargetInfo* info : known_targets()) {
    if (info->name == name || info->triple == name || std::ranges::count(info->aliases, name) > 0)
      return info;
  }
  return nullptr;
}

std::string compile(ir::Module module, const ir::TargetInfo& info, const CompileOptions& options) {
  const codegen::Target& target = target_of(info);
  const auto writer = options.output == Output::object ? codegen::make_object_writer(target, module)
                                                       : codegen::make_assembly_writer(target, module);
  codegen::BackEnd(target, module,
                   {options.matcher == Matcher::dp, options.for_shared_library, options.time_report})
      .write_module(*writer);
  const PhaseTimer timer(options.time_report, "emit");
  return writer->finish();
}

}  // namespace tessera
