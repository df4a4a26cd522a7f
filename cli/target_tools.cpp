#include "cli/target_tools.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tessera::cli {
namespace {

// The placeholders, as mdesc/properties.def numbers them.
constexpr std::string_view inputs_placeholder = "{2}";
constexpr std::string_view output_placeholder = "{1}";

Words filled(const Target& target, const Words& words, const Words& inputs, const std::string& output) {
  Words command;
  for (const std::string& word : words) {
    if (word == inputs_placeholder) {
      command.insert(command.end(), inputs.begin(), inputs.end());
    } else if (word.find(inputs_placeholder) != word.npos) {
      throw InputError("'{inputs}' must be a word of its own in a description's command");
    } else {
      command.push_back(fmt::format(fmt::runtime(word), described_folder(target).string(), output));
    }
  }
  return command;
}

/// What the words do not place goes at their end, in the way of gcc, as and ld.
Words file_command(const Target& target, Words words, const Words& inputs, const std::string& output) {
  const auto lacks = [&](std::string_view placeholder) {
    return std::ranges::none_of(words,
                                [&](const std::string& word) { return word.find(placeholder) != word.npos; });
  };
  if (lacks(inputs_placeholder)) words.emplace_back(inputs_placeholder);
  if (lacks(output_placeholder)) words.insert(words.end(), {"-o", std::string(output_placeholder)});
  return filled(target, words, inputs, output);
}

const Words& linker_of(const Target& target) {
  if (target.info.linker.empty())
    throw InputError(fmt::format("target '{}' names no 'linker'", target.info.name));
  return target.info.linker;
}

}  // namespace

Words assembler_command(const Target& target, const std::string& input, const std::string& output) {
  if (target.assembler.empty()) return file_command(target, linker_of(target), {"-c", input}, output);
  return file_command(target, target.assembler, {input}, output);
}

Words linker_command(const Target& target, const Words& inputs, const std::string& output) {
  return file_command(target, linker_of(target), inputs, output);
}

Words runner_command(const Target& target) {
  return filled(target, target.info.runner, {}, "");
}

std::filesystem::path described_folder(const Target& target) {
  return std::filesystem::absolute(target.description_name).parent_path();
}

InputError with_package(const MissingTool& missing, const Target& target) {
  const auto starts = [&](const Words& command) { return !command.empty() && command[0] == missing.program; };
  std::string_view package;
  if (starts(target.info.runner)) package = target.packages.runner;
  if (starts(target.assembler) || starts(target.info.linker) || starts(target.disassembler))
    package = target.packages.tools;
  if (package.empty()) return InputError(missing.what());
  return InputError(fmt::format("{}; on Debian, install the package {}", missing.what(), package));
}

std::string note_on_missing_headers(const Target& target) {
  const auto has_headers = [](const std::filesystem::path& folder) { return exists(folder / "stdio.h"); };
  if (target.packages.library.empty() || std::ranges::any_of(target.info.include_folders, has_headers))
    return "";
  return fmt::format(
      "tessera: note: the C library of target '{}' is missing; on Debian, install the package {}\n",
      target.info.name, target.packages.library);
}

}  // namespace tessera::cli
