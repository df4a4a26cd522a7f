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

/// A tool that is interrupted may leave half a file.
void make_with_tool(const Words& command, const std::string& output) {
  const HeldInterrupts held;
  try {
    run_tool(command);
  } catch (const InputError&) {
    std::error_code ignored;
    if (is_regular_file(std::filesystem::symlink_status(output, ignored)))
      std::filesystem::remove(output, ignored);
    throw;
  }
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

void assemble(const Options& options, const std::string& input, const std::string& output) {
  Words command = assembler_command(*options.target, input, output);
  Words flags = options.assembler_flags;
  const FileKind kind = options.kind_of(input);
  if (options.kinds.contains(input)) flags.insert(flags.end(), {"-x", language_of(kind)});
  if (kind == FileKind::assembly_with_macros) {
    const c::PreprocessOptions& own = options.c.preprocess;
    for (const c::MacroOption& macro : own.macros)
      flags.push_back((macro.undefines ? "-U" : "-D") + macro.text);
    for (const std::string& folder : own.quote_folders) flags.push_back("-iquote" + folder);
    for (const std::string& folder : own.include_folders) flags.push_back("-I" + folder);
    for (const std::string& folder : own.system_folders) flags.push_back("-isystem" + folder);
    for (const std::string& file : own.forced_includes) flags.push_back("-include" + file);
  }
  command.insert(command.begin() + 1, flags.begin(), flags.end());
  make_with_tool(command, output);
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
    if (input.is_file && is_source(options.kind_of(input.text))) {
      write_file(inputs.emplace_back(object), objects[count++]);
    } else if (input.is_file && is_assembly(options.kind_of(input.text))) {
      assemble(options, input.text, inputs.emplace_back(object));
    } else {
      inputs.push_back(input.text);
    }
  }
  for (const LanguageRuntime& runtime : language_runtimes) {
    if (!needs(runtime, options, objects)) continue;
    inputs.push_back(runtime.make_object(target, folder));
    inputs.emplace_back("-lm");
  }
  make_with_tool(linker_command(target, inputs, output), output);
}

}  // namespace tessera::cli
