#include "cli/target_test/toolchain.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <sstream>

#include "cli/support_objects.hpp"
#include "cli/target_tools.hpp"
#include "support/files.hpp"

namespace tessera::cli::target_test {
namespace {

constexpr std::chrono::seconds tool_timeout{300};

/// With the first of its messages.
Trouble failure_of(std::string_view who, const Finished& finished, const TemporaryFolder* folder = nullptr) {
  constexpr std::size_t shown_limit = 400;
  std::string errors = finished.errors;
  if (folder != nullptr) boost::algorithm::replace_all(errors, folder->path_of(""), "");
  errors.resize(std::min(errors.size(), errors.find('\n', shown_limit)));
  errors.erase(errors.find_last_not_of('\n') + 1);
  return Trouble(fmt::format("{} {}{}{}", who, finished.failure, errors.empty() ? "" : ":\n", errors));
}

std::string use_tool(const Words& command, const TemporaryFolder& folder) {
  Finished finished = run_captured(command, tool_timeout);
  if (!finished.failure.empty()) throw failure_of("'" + command[0] + "'", finished, &folder);
  return std::move(finished.output);
}

std::string written(const TemporaryFolder& folder, std::string_view name, std::string_view contents) {
  std::string path = folder.path_of(name);
  write_file(path, contents);
  return path;
}

}  // namespace

Toolchain::Toolchain(const Target& target, Words runner, std::chrono::seconds timeout)
    : target_(target),
      runner_(std::move(runner)),
      timeout_(timeout),
      support_objects_(make_support_objects(target, folder_)) {}

void Toolchain::add_library(const std::filesystem::path& source) {
  make_library_object(target_, source,
                      support_objects_.emplace_back(folder_.path_of(source.stem().string() + ".o")));
}

void Toolchain::add_language_runtimes() {
  for (const LanguageRuntime& runtime : language_runtimes)
    runtime_objects_.push_back(runtime.make_object(target_, folder_));
}

Finished Toolchain::run(const Compiled& program) const {
  const TemporaryFolder folder;
  const std::string executable = folder.path_of("test");
  Words inputs = support_objects_;
  inputs.push_back(
      written(folder, "test.o", program.object.empty() ? assemble(program.assembly) : program.object));
  for (std::size_t number = 0; number < runtime_objects_.size(); ++number) {
    const LanguageRuntime& runtime = language_runtimes[number];
    if (runtime.is_needed_by(program.object) || runtime.is_needed_by(program.assembly))
      inputs.push_back(runtime_objects_[number]);
  }
  if (target_.has_c_library) inputs.emplace_back("-lm");
  use_tool(linker_command(target_, inputs, executable), folder);

  Words command = runner_;
  command.push_back(executable);
  return run_captured(command, timeout_);
}

std::string Toolchain::output_of(const Compiled& program) const {
  Finished finished = run(program);
  if (!finished.failure.empty()) throw failure_of("the program", finished);
  return std::move(finished.output);
}

std::string Toolchain::assemble(std::string_view assembly) const {
  const TemporaryFolder folder;
  const std::string object = folder.path_of("test.o");
  use_tool(assembler_command(target_, written(folder, "test.s", assembly), object), folder);
  return read_file(object);
}

std::string Toolchain::disassemble(std::string_view object) const {
  const TemporaryFolder folder;
  Words command = target_.disassembler;
  command.insert(command.end(), {"-drz", "--no-show-raw-insn", written(folder, "test.o", object)});
  return use_tool(command, folder);
}

std::string rejected_line(std::string_view message, std::string_view assembly) {
  constexpr std::string_view place = "test.s:";
  std::istringstream lines{std::string(assembly)};
  std::string line;
  for (std::size_t at = message.find(place); at != message.npos; at = message.find(place, at + 1)) {
    unsigned number = 0;
    std::from_chars(message.begin() + at + place.size(), message.end(), number);
    for (unsigned count = 0; count < number; ++count) std::getline(lines, line);
    if (number > 0) break;
  }
  return line.erase(0, line.find_first_not_of('\t'));
}

void Toolchain::check_round_trip(std::string_view assembly) const {
  const TemporaryFolder folder;
  const std::string object = assemble(assembly);
  Words command = target_.lister;
  command.push_back(written(folder, "test.o", object));
  if (assemble(use_tool(command, folder)) != object) {
    throw Trouble("the listing of the object assembles to another object");
  }
}

}  // namespace tessera::cli::target_test
