#include "cli/link.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/support_objects.hpp"
#include "cli/target_tools.hpp"
#include "support/files.hpp"

namespace tessera::cli {
namespace {

bool needs(const LanguageRuntime& runtime, const Options& options, const std::vector<std::string>& objects) {
  const auto is_compiled_user = [&](const Input& input) {
    return input.is_file && (input.text.ends_with(".o") || input.text.ends_with(".s")) &&
           runtime.is_needed_by(read_file(input.text));
  };
  return std::ranges::any_of(objects,
                             [&](const std::string& object) { return runtime.is_needed_by(object); }) ||
         std::ranges::any_of(options.inputs, is_compiled_user);
}

}  // namespace

std::string object_of(ir::Module module, const Target& target, CompileOptions options) {
  options.output = target.encode ? Output::object : Output::assembly;
  std::string contents = compile(std::move(module), target, options);
  if (target.encode) return contents;

  const PhaseTimer timer(options.time_report, "assemble");
  const TemporaryFolder folder;
  write_file(folder.path_of("module.s"), contents);
  run_tool(assembler_command(target, folder.path_of("module.s"), folder.path_of("module.o")));
  return read_file(folder.path_of("module.o"));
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
  const Target& target = *options.target;
  Words inputs = make_support_objects(target, folder);
  std::size_t count = 0;
  for (const Input& input : options.inputs) {
    // The linker's messages name an object, so it is named after its source.
    const std::string stem = std::filesystem::path(input.text).stem();
    const std::string object = folder.path_of(fmt::format("{}-{}.o", inputs.size(), stem));
    if (input.is_file && is_source(kind_of(input.text))) {
      write_file(inputs.emplace_back(object), objects[count++]);
    } else if (input.is_file && kind_of(input.text) == FileKind::assembly && !target.assembler.empty()) {
      run_tool(assembler_command(target, input.text, inputs.emplace_back(object)));
    } else {
      inputs.push_back(input.text);
    }
  }
  for (const LanguageRuntime& runtime : language_runtimes) {
    if (!needs(runtime, options, objects)) continue;
    inputs.push_back(runtime.make_object(target, folder));
    inputs.emplace_back("-lm");
  }
  run_tool(linker_command(target, inputs, output));
}

}  // namespace tessera::cli
