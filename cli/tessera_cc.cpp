#include "cli/options.hpp"
#include "cli/tools.hpp"

namespace tessera::cli {
namespace {

/// This program holds only the built targets, so that it starts soon. `tessera` opens the others.
int compile_command(const Words& arguments) {
  return compile_with(arguments, [&](const std::string& target) {
    if (!names_a_path(target)) return built_target(target);
    Words command{installation() / "bin/tessera", "compile"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    become(command[0], command);
  });
}

}  // namespace
}  // namespace tessera::cli

int main(int count, char** words) {
  return tessera::cli::run_program("tessera-cc", tessera::cli::compile_command, count, words);
}
