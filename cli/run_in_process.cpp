#include "cli/run_in_process.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "api/jit/loader.hpp"
#include "cli/faults.hpp"

namespace tessera::cli {

bool suits_jit(const Options& options) {
  constexpr std::array parts_of_c{"-lm", "-lc", "-ldl", "-lpthread", "-pthread"};
  const auto suits = [&](const Input& input) {
    return input.is_file ? is_source(options.kind_of(input.text))
                         : std::ranges::count(parts_of_c, input.text) > 0;
  };
  // A debugger knows only the code that comes from a file.
  return api::is_host(*options.target) && options.target->info.runner.empty() &&
         options.target->has_c_library && !options.c.records_positions &&
         std::ranges::all_of(options.inputs, suits);
}

bool needs_linker(const ir::Module& module) {
  // The C library calls a program's own allocator.
  const auto replaces_allocator = [&](const ir::Function& function) {
    const ir::Symbol& symbol = module.symbols[function.symbol];
    return symbol.name == "malloc" && symbol.linkage != ir::Linkage::internal;
  };
  const auto is_placed = [](const ir::Symbol& symbol) {
    return symbol.is_thread_local || !symbol.section.empty();
  };
  // These use the shared libgcc, and the JIT's tables are registered with this program's own.
  const auto unwinds = [](const ir::Symbol& symbol) {
    return symbol.name == "backtrace" || symbol.name.starts_with("_Unwind_");
  };
  return std::ranges::any_of(module.symbols, is_placed) || std::ranges::any_of(module.symbols, unwinds) ||
         std::ranges::any_of(module.functions, replaces_allocator);
}

void run_in_process(std::span<const std::string> objects, const Words& arguments) {
  // These are never destroyed, since the C library may use the program's memory until the process ends.
  auto& loader = *new api::Loader();
  auto& words = *new std::vector<char*>();
  // glibc keeps these three out of its shared library.
  loader.define("atexit", reinterpret_cast<void*>(&std::atexit));
  loader.define("at_quick_exit", reinterpret_cast<void*>(&std::at_quick_exit));
  loader.define("pthread_atfork", reinterpret_cast<void*>(&pthread_atfork));
  loader.load(objects);
  const std::optional<void*> main = loader.find("main");
  if (!main) throw InputError("the program has no 'main'");

  for (const std::string& argument : arguments) words.push_back(strdup(argument.c_str()));
  words.push_back(nullptr);
  program_invocation_name = words[0];
  program_invocation_short_name = basename(words[0]);
  leave_crashes();
  errno = 0;
  std::exit(reinterpret_cast<int (*)(int, char**, char**)>(*main)(arguments.size(), words.data(), environ));
}

}  // namespace tessera::cli
