// tessera run
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cli/faults.hpp"
#include "cli/link.hpp"
#include "cli/run_in_process.hpp"
#include "cli/support_objects.hpp"
#include "cli/target_tools.hpp"
#include "cli/targets.hpp"
#include "ir/interpreter/interpreter.hpp"

namespace tessera::cli {
namespace {

ir::Libraries libraries_of(const Options& options) {
  ir::Libraries libraries;
  for (const Input& input : options.inputs) {
    if (input.is_file && !is_source(options.kind_of(input.text))) {
      throw UsageError(fmt::format("'{}' cannot be interpreted: it is no source file", input.text));
    }
    if (!input.is_file && input.text.starts_with("-l")) libraries.names.push_back(input.text.substr(2));
    if (!input.is_file && input.text.starts_with("-L")) libraries.folders.push_back(input.text.substr(2));
  }
  return libraries;
}

void add_runtimes(std::vector<ir::Module>& modules, const Target& target, opt::Level level) {
  for (const LanguageRuntime& runtime : language_runtimes) {
    if (std::ranges::any_of(modules, [&](const ir::Module& module) { return runtime.is_needed_by(module); }))
      modules.push_back(runtime.to_module(target, level));
  }
}

[[noreturn]] void interpret(const Options& options, const Words& arguments) {
  const ir::Libraries libraries = libraries_of(options);
  Translator translator(options);
  std::vector<ir::Module> modules;
  for_each_file(options, [&](const std::string& path) { modules.push_back(translator.to_module(path)); });
  add_runtimes(modules, *options.target, opt::Level::none);
  translator.print_time_report();

  // It is never destroyed, since the C library may use the program's memory until the process ends.
  auto& interpreter = *new ir::Interpreter(std::move(modules), libraries);
  leave_crashes();
  std::exit(interpreter.run_main(arguments));
}

/// Gives an open descriptor of the executable, whose file is already gone. The JIT runs what it can at once.
int build(const Options& options, const Words& arguments) {
  Translator translator(options);
  std::vector<ir::Module> modules;
  for_each_file(options, [&](const std::string& path) {
    if (is_source(options.kind_of(path))) modules.push_back(translator.to_module(path));
  });
  const bool uses_jit = suits_jit(options) && std::ranges::none_of(modules, needs_linker);
  if (uses_jit) add_runtimes(modules, *options.target, opt::Level::full);
  CompileOptions back_end = options.back_end;
  back_end.time_report = translator.time_report();
  std::vector<std::string> objects;
  objects.reserve(modules.size());
  for (ir::Module& module : modules)
    objects.push_back(object_of(std::move(module), *options.target, back_end));
  if (uses_jit) {
    translator.print_time_report();
    run_in_process(objects, arguments);
  }

  const TemporaryFolder folder;
  const std::string path = folder.path_of("program");
  link(options, objects, path, translator.time_report());
  translator.print_time_report();
  return open(path.c_str(), options.target->info.runner.empty() ? O_RDONLY | O_CLOEXEC : O_RDONLY);
}

[[noreturn]] void compile_and_run(const Options& options, const Words& arguments) {
  const bool is_built =
      arguments[0].ends_with(".pcode") && std::ranges::count(options.inputs, true, &Input::is_file) == 1;
  const std::string executable =
      is_built ? arguments[0] : fmt::format("/proc/self/fd/{}", build(options, arguments));
  Words command = runner_command(*options.target);
  if (command.empty()) become(executable, arguments);
  if (options.traces) command.emplace_back("--trace");
  command.push_back(executable);
  command.insert(command.end(), arguments.begin() + 1, arguments.end());
  become(command.front(), command);
}

}  // namespace

int run_command(const Words& arguments) {
  const auto separator = std::find(arguments.begin(), arguments.end(), "--");
  std::optional<Options> options =
      parse_options(Words(arguments.begin(), separator), Driver::run, open_target);
  if (!options) return success;

  const auto first_file =
      std::find_if(options->inputs.begin(), options->inputs.end(), std::mem_fn(&Input::is_file));
  Words program_arguments{first_file->text};
  if (separator != arguments.end()) {
    program_arguments.insert(program_arguments.end(), separator + 1, arguments.end());
  }

  if (options->traces && (options->interprets || options->target->info.name != "pcode")) {
    throw UsageError("--trace needs the P-machine: give --target=pcode, and no --interpret");
  }
  if (options->target->has_c_library) options->inputs.push_back({"-lm", false});
  if (options->interprets) {
    options->c.records_positions = true;
    interpret(*options, program_arguments);
  }
  try {
    compile_and_run(*options, program_arguments);
  } catch (const MissingTool& missing) {
    throw with_package(missing, *options->target);
  }
}

}  // namespace tessera::cli
