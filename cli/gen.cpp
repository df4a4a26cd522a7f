// tessera gen
#include <unistd.h>

#include <boost/program_options.hpp>
#include <sstream>

#include "cli/options.hpp"
#include "cli/sources.hpp"
#include "generator/generate.hpp"
#include "support/files.hpp"

namespace tessera::cli {
namespace {

namespace po = boost::program_options;
using generator::MatcherKind;

constexpr const char* usage =
    "Usage: tessera gen [FLAGS] [DESCRIPTION [OUTPUT]]\n\n"
    "Writes a C++ header from a description, or C with iburg's interface from a grammar in iburg's format.\n"
    "A file that is left out, or is -, is the standard input or output.\n\n";

po::variables_map parse(const Words& arguments, const po::options_description& visible) {
  po::options_description all;
  all.add(visible).add_options()("files", po::value<Words>()->default_value({}, ""));
  po::positional_options_description positional;
  positional.add("files", 2);
  const auto iburg_form = [](const std::string& word) -> std::pair<std::string, std::string> {
    if (!word.starts_with("-maxcost=")) return {};
    return {"maxcost", word.substr(word.find('=') + 1)};
  };
  po::variables_map given;
  po::store(
      po::command_line_parser(arguments).options(all).positional(positional).extra_parser(iburg_form).run(),
      given);
  return given;
}

bool is_identifier(const std::string& text) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !text.empty() && std::ranges::all_of(text, fits) && std::isdigit(text[0]) == 0;
}

generator::Options options_of(const po::variables_map& given) {
  generator::Options options{.with_names = given.contains("-I"), .with_trace = given.contains("-T")};
  if (given.contains("-p")) {
    options.prefix = given["-p"].as<std::string>();
    if (!is_identifier(*options.prefix))
      throw UsageError("-p takes a C identifier, not '" + *options.prefix + "'");
  }
  if (given.contains("maxcost")) {
    if (given["maxcost"].as<int>() < 1) throw UsageError("-maxcost takes a positive number");
    options.max_cost = given["maxcost"].as<int>();
  }

  const bool needs_costs = options.with_trace || options.max_cost;
  const std::string matcher = given.contains("matcher") ? given["matcher"].as<std::string>()
                              : needs_costs             ? "dp"
                                                        : "tables";
  if (matcher != "tables" && matcher != "dp")
    throw UsageError("--matcher takes tables or dp, not '" + matcher + "'");
  if (matcher == "tables" && needs_costs)
    throw UsageError("-T and -maxcost need the costs at each node, which only --matcher=dp has");
  options.matcher = matcher == "dp" ? MatcherKind::dp : MatcherKind::tables;
  return options;
}

std::string output_of(const po::variables_map& given) {
  const auto& files = given["files"].as<Words>();
  if (files.size() < 2) return given.contains("-o") ? given["-o"].as<std::string>() : "-";
  if (given.contains("-o") || files[1].ends_with(".brg") || files[1].ends_with(".mdesc"))
    throw UsageError("gen takes one description, and '" + files[1] + "' would be a second");
  return files[1];
}

void refuse_misfits(const generator::Options& options, const mdesc::Grammar& grammar) {
  if (!grammar.burg_text && (options.with_names || options.with_trace || options.max_cost))
    throw UsageError("-I, -T and -maxcost are only for a grammar in iburg's format");
  if (grammar.is_machine && options.prefix)
    throw UsageError("a machine is named by its 'machine' line, not by -p");
}

}  // namespace

int gen_command(const Words& arguments) {
  po::options_description visible("Flags", 110);
  auto add = visible.add_options();
  add(",o", po::value<std::string>()->value_name("FILE"), "write to FILE");
  add("matcher", po::value<std::string>()->value_name("KIND"), "tables (the default) or dp");
  add(",p", po::value<std::string>()->value_name("NAME"),
      "a standalone matcher's namespace, or the prefix for burm");
  add(",I", "as in iburg: add the arrays of names and costs");
  add(",T", "as in iburg: call burm_trace at each match; selects dp");
  add("maxcost", po::value<int>()->value_name("N"),
      "as iburg's -maxcost=N: only cheaper covers match; selects dp");
  add("help", "print this text");

  const po::variables_map given = parse(arguments, visible);
  if (given.contains("help")) {
    print((std::ostringstream() << usage << visible).str());
    return success;
  }
  const auto& files = given["files"].as<Words>();
  if (files.empty() && isatty(STDIN_FILENO) != 0) throw UsageError("no description is given");
  const bool reads_input = files.empty() || files[0] == "-";
  const std::string input = reads_input ? "/dev/stdin" : files[0];
  const std::string output = output_of(given);
  refuse_to_overwrite(input, output);
  const generator::Options options = options_of(given);

  Sources sources;
  const SourceFile& description = sources.files.add(reads_input ? "stdin" : input, read_file(input));
  const mdesc::Grammar grammar = mdesc::read(description, sources.diagnostics);
  refuse_misfits(options, grammar);
  write_file(output, generator::generate(grammar, description, options, sources.diagnostics));
  return success;
}

}  // namespace tessera::cli
