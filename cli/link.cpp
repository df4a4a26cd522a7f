#include "cli/link.hpp"

#include <fmt/core.h>

#include "cli/tools.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace tessera::cli {

std::string assemble(const Target& target, std::string_view assembly) {
  if (target.info.linker.empty()) throw InputError("this target writes only assembly, and names no 'linker'");
  const TemporaryFolder folder;
  Words command = target.info.linker;
  command.insert(command.end(), {"-c", folder.path_of("module.s"), "-o", folder.path_of("module.o")});
  write_file(folder.path_of("module.s"), assembly);
  run_tool(command);
  return read_file(command.back());
}

std::vector<std::string> compile_sources(const Options& options, Translator& translator) {
  std::vector<std::string> objects;
  for_each_file(options, [&](const std::string& path) {
    if (is_source(kind_of(path))) objects.push_back(translator.make(Product::object, path));
  });
  return objects;
}

void link(const Options& options, const std::vector<std::string>& objects, const std::string& output,
          TimeReport* time_report) {
  const PhaseTimer timer(time_report, "link");
  const TemporaryFolder folder;
  Words command = options.target->info.linker;
  std::size_t count = 0;
  for (const Input& input : options.inputs) {
    if (input.is_file && is_source(kind_of(input.text))) {
      // The linker's messages name this file, so it is named after its source.
      const std::string stem = std::filesystem::path(input.text).stem();
      command.push_back(folder.path_of(fmt::format("{}-{}.o", count, stem)));
      write_file(command.back(), objects[count++]);
    } else {
      command.push_back(input.text);
    }
  }
  command.insert(command.end(), {"-o", output});
  run_tool(command);
}

}  // namespace tessera::cli
