#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/options.hpp"
#include "cli/targets.hpp"
#include "support/suggestion.hpp"

namespace tessera::cli {
namespace {

struct NamedCommand {
  std::string_view name;
  Command run;
  std::string_view summary;
};

int compile_command(const Words& arguments) {
  return compile_with(arguments, open_target);
}

constexpr std::array commands{
    NamedCommand{"compile", compile_command, "compile and link, with gcc's flags (also: tessera-cc)"},
    NamedCommand{"run", run_command, "compile a program and run it, or interpret it"},
    NamedCommand{"gen", gen_command, "generate a matcher from a description, or from iburg's format"},
    NamedCommand{"target", target_command, "list the targets, or test one rule by rule"},
    NamedCommand{"check", check_command, "find the gaps and the mistakes in a description"},
    NamedCommand{"explain", explain_command, "show how a tree is covered, or why a rule was not used"},
    NamedCommand{"bench", bench_command, "measure instruction selection, or compare two descriptions"},
};

void print_help() {
  std::string text = "Usage: tessera COMMAND [ARGUMENTS]\n       tessera --help | --version\n\nCommands:\n";
  for (const NamedCommand& command : commands) {
    text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  }
  print(text + "\n'tessera COMMAND --help' lists a command's options.\n");
}

int dispatch(const Words& words) {
  if (words.empty()) throw UsageError("no command is given");
  const std::string& name = words.front();
  for (const NamedCommand& command : commands) {
    if (command.name == name) return command.run(Words(words.begin() + 1, words.end()));
  }
  if (name == "--version") {
    print_version();
  } else if (name == "--help" || name == "-h") {
    print_help();
  } else {
    std::vector<std::string_view> names(commands.size());
    std::ranges::transform(commands, names.begin(), &NamedCommand::name);
    throw UsageError(fmt::format("there is no command '{}'{}", name, suggestion(name, names)));
  }
  return success;
}

}  // namespace
}  // namespace tessera::cli

int main(int count, char** words) {
  return tessera::cli::run_program("tessera", tessera::cli::dispatch, count, words);
}
