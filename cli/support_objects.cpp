#include "cli/support_objects.hpp"

#include "cli/link.hpp"
#include "cli/target_tools.hpp"
#include "support/files.hpp"

namespace tessera::cli {

bool needs_pascal_runtime(std::string_view contents) {
  return contents.find("__pascal_start") != contents.npos;
}

ir::Module pascal_runtime(const Target& target, opt::Level level) {
  if (!target.has_c_library)
    throw InputError("Pascal needs a C library, which target '" + target.info.name + "' lacks");
  Options options = default_options({std::shared_ptr<void>(), &target});
  options.optimiser.level = level;
  return Translator(options).to_module(installation() / "lib/tessera/pascal/runtime.c");
}

std::string make_pascal_runtime(const Target& target, const TemporaryFolder& folder) {
  std::string path = folder.path_of("pascal-runtime.o");
  write_file(path, object_of(pascal_runtime(target, opt::Level::full), target, {}));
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
