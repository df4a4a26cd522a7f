#include "cli/tool_options.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <sstream>

#include "api/compile.hpp"

namespace tessera::cli {

std::optional<ToolOptions> parse_tool_options(const Words& arguments, const Tool& tool) {
  namespace po = boost::program_options;
  po::options_description visible("Flags", 110);
  for (const Tool::Flag& flag : tool.flags) {
    if (flag.value_name != nullptr) {
      visible.add_options()(flag.name, po::value<std::string>()->value_name(flag.value_name), flag.help);
    } else {
      visible.add_options()(flag.name, flag.help);
    }
  }
  visible.add_options()("help", "print this text");

  po::command_line_parser parser(arguments);
  parser.options(visible).style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing);
  if (tool.takes_compiler_flags) parser.allow_unregistered();

  ToolOptions options;
  for (const po::option& given : parser.run().options) {
    if (given.unregistered || given.string_key.empty()) {
      options.words.insert(options.words.end(), given.original_tokens.begin(), given.original_tokens.end());
    } else {
      options.flags[given.string_key] = given.value.empty() ? "" : given.value.front();
    }
  }
  if (!options.has("help")) return options;
  print((std::ostringstream() << tool.usage << '\n' << visible).str());
  if (tool.takes_compiler_flags)
    print("\nIt also takes the flags of 'tessera compile', such as -I, -D and -O.\n");
  return std::nullopt;
}

Words take_descriptions(ToolOptions& options) {
  Words& words = options.words;
  const auto first = std::stable_partition(words.begin(), words.end(), [](const std::string& word) {
    return word.starts_with('-') || !(word.ends_with(".mdesc") || word.ends_with(".brg"));
  });
  Words descriptions(first, words.end());
  words.erase(first, words.end());
  if (options.has("target") || descriptions.empty())
    descriptions.insert(descriptions.begin(), options.value_or("target", known_targets().front()->info.name));
  return descriptions;
}

}  // namespace tessera::cli
