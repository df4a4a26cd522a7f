// tessera gen
#include <boost/program_options.hpp>
#include <sstream>

#include "cli/options.hpp"
#include "cli/sources.hpp"
#include "generator/generate.hpp"
#include "support/files.hpp"

namespace tessera::cli {

int gen_command(const Words& arguments) {
  namespace po = boost::program_options;
  std::string description;
  std::string output;
  std::string matcher;
  po::options_description visible("Flags");
  visible.add_options()(",o", po::value(&output)->value_name("FILE")->default_value("-"),
                        "write the C++ header to FILE");
  visible.add_options()("matcher", po::value(&matcher)->value_name("KIND")->default_value("tables"),
                        "tables or dp");
  visible.add_options()("help", "print this text");
  po::options_description all;
  all.add(visible).add_options()("description", po::value(&description));
  po::positional_options_description positional;
  positional.add("description", 1);

  po::variables_map given;
  po::store(po::command_line_parser(arguments).options(all).positional(positional).run(), given);
  po::notify(given);
  if (given.contains("help")) {
    print((std::ostringstream() << "Usage: tessera gen [FLAGS] DESCRIPTION\n\n" << visible).str());
    return success;
  }
  if (description.empty()) throw UsageError("no description is given");
  refuse_to_overwrite(description, output);

  if (matcher != "tables" && matcher != "dp")
    throw UsageError("--matcher takes tables or dp, not '" + matcher + "'");
  const auto kind = matcher == "dp" ? generator::MatcherKind::dp : generator::MatcherKind::tables;
  Sources sources;
  write_file(output, generator::generate(sources.files.load(description), kind, sources.diagnostics));
  return success;
}

}  // namespace tessera::cli
