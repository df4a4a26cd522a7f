// The command lines of the tools for descriptions: a few flags of their own, and those of the compiler.
#pragma once

#include <map>
#include <optional>

#include "cli/program.hpp"

namespace tessera::cli {

struct Tool {
  struct Flag {
    const char* name;
    const char* value_name;  ///< Null if it takes no value.
    const char* help;
  };

  const char* usage;
  std::vector<Flag> flags;
  bool takes_compiler_flags = false;
};

struct ToolOptions {
  std::map<std::string, std::string> flags;
  /// The other arguments, in order.
  Words words;

  bool has(const std::string& flag) const { return flags.contains(flag); }
  std::string value_or(const std::string& flag, const std::string& otherwise) const {
    return has(flag) ? flags.at(flag) : otherwise;
  }
};

/// Gives nothing if the call only asked for help, which this prints.
std::optional<ToolOptions> parse_tool_options(const Words& arguments, const Tool& tool);

/// The value of `--target`, and the paths of descriptions, which it takes out of the words. Without any, the
/// name of the default target.
Words take_descriptions(ToolOptions& options);

}  // namespace tessera::cli
