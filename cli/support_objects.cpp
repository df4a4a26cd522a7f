#include "cli/support_objects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/link.hpp"
#include "cli/target_tools.hpp"
#include "support/files.hpp"

namespace tessera::cli {

bool LanguageRuntime::is_needed_by(const ir::Module& module) const {
  return std::ranges::count(module.symbols, marker, &ir::Symbol::name) != 0;
}

ir::Module LanguageRuntime::to_module(const Target& target, opt::Level level) const {
  if (!target.has_c_library)
    throw InputError(
        fmt::format("{} needs a C library, which target '{}' lacks", language, target.info.name));
  Options options = default_options({std::shared_ptr<void>(), &target});
  options.optimiser.level = level;
  return Translator(options).to_module(installation() / "lib/tessera" / folder / "runtime.c");
}

std::string LanguageRuntime::make_object(const Target& target, const TemporaryFolder& destination) const {
  std::string path = destination.path_of(fmt::format("{}-runtime.o", folder));
  write_file(path, object_of(to_module(target, opt::Level::full), target, {}));
  return path;
}

void make_library_object(const Target& target, const std::filesystem::path& source,
                         const std::string& output) {
  const Options options = default_options({std::shared_ptr<void>(), &target});
  ir::Module module = Translator(options).to_module(source);
  for (const ir::Function& function : module.functions) {
    ir::Linkage& linkage = module.symbols[function.symbol].linkage;
    if (linkage == ir::Linkage::external && !target.spelling.weak.empty()) linkage = ir::Linkage::weak;
  }
  write_file(output, object_of(std::move(module), target, {}));
}

Words make_support_objects(const Target& target, const TemporaryFolder& folder) {
  Words objects;
  if (!target.startup.empty()) {
    objects.push_back(folder.path_of("startup.o"));
    run_tool(assembler_command(target, described_folder(target) / target.startup, objects.back()));
  }
  const auto add = [&](const std::string& name) {
    objects.push_back(folder.path_of("runtime-" + name + ".o"));
    make_library_object(target, installation() / "lib/tessera/routines" / (name + ".c"), objects.back());
  };
  if (!target.has_libgcc) {
    add("integers");
    add("floats");
  }
  if (!target.has_c_library) add("memory");
  return objects;
}

}  // namespace tessera::cli
