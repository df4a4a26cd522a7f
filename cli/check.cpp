// tessera check
#include "cli/check/checker.hpp"
#include "cli/targets.hpp"
#include "cli/tool_options.hpp"

namespace tessera::cli {

int check_command(const Words& arguments) {
  const Tool tool{
      "Usage: tessera check [FLAGS] DESCRIPTION\n\n"
      "Tells whether every well-typed tree has a cover, and what else is wrong with a .mdesc or .brg file, "
      "or with the\n"
      "description of a target.\n",
      {{"quiet", nullptr, "print only the errors and the warnings"},
       {"strict", nullptr, "exit with status 1 after a warning too"}}};
  const std::optional<ToolOptions> options = parse_tool_options(arguments, tool);
  if (!options) return success;
  if (options->words.size() != 1) throw UsageError("check takes one description");

  const auto described = open_described(options->words[0]);
  Diagnostics diagnostics(described->files());
  std::string summary;
  try {
    summary = check_description(*described, diagnostics);
  } catch (const ReportedError&) {
    // The diagnostics say why.
  }
  print_to_error_stream(diagnostics.text());
  if (!options->has("quiet")) print(summary);
  return diagnostics.has_errors() || (options->has("strict") && !diagnostics.text().empty()) ? faulty_input
                                                                                             : success;
}

}  // namespace tessera::cli
