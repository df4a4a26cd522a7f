// tessera target
#include <fmt/format.h>
#include <sys/resource.h>

#include <boost/program_options.hpp>
#include <sstream>

#include "cli/new_target.hpp"
#include "cli/options.hpp"
#include "cli/target_test/target_test.hpp"
#include "cli/target_tools.hpp"
#include "cli/targets.hpp"

namespace tessera::cli {
namespace {

namespace po = boost::program_options;

constexpr std::string_view usage = R"(Usage: tessera target list [TARGET...]
       tessera target new NAME
       tessera target test [FLAGS] TARGET

'list' shows what each target can do. 'new' writes a small working target into the folder NAME. 'test' runs
each rule of TARGET against the reference interpreter, compares its encodings with the assembler's, and runs
the test programs. TARGET is a name, the build folder or the library of a target outside the tree, or the path
of an edited description.

)";

std::string words_or(const Words& words, std::string_view otherwise) {
  return words.empty() ? std::string(otherwise) : fmt::format("{}", fmt::join(words, " "));
}

std::string summary_of(const Target& target) {
  const ir::TargetInfo& info = target.info;
  Words names = info.aliases;
  if (!info.triple.empty()) names.push_back(info.triple);
  Words types;
  for (const ir::Type type : ir::value_types) {
    if (target.holds(type)) types.emplace_back(name(type));
  }
  std::string text = fmt::format("{}{}\n", info.name, &target == known_targets().front() ? " (default)" : "");
  const auto add = [&](std::string_view heading, std::string_view value) {
    text += fmt::format("  {:<14}{}\n", heading, value);
  };
  add("also named", words_or(names, "nothing"));
  add("layout", fmt::format("{}-bit, {}-endian", bit_width(info.layout.pointer),
                            info.layout.big_endian ? "big" : "little"));
  add("types", words_or(types, "none"));
  add("writes", target.encode ? "assembly and objects" : "assembly");
  add("C library", target.has_c_library ? "yes" : "only putchar and exit");
  add("routines", target.has_libgcc ? "libgcc's" : "Tessera's own");
  if (!target.startup.empty()) add("start-up", target.startup);
  if (!target.assembler.empty()) add("assembler", words_or(assembler_command(target, "FILE", "OUTPUT"), ""));
  add("linker", info.linker.empty() ? "none" : words_or(linker_command(target, {"FILE..."}, "OUTPUT"), ""));
  add("runner", words_or(runner_command(target), "none: programs run directly"));
  add("disassembler", words_or(target.disassembler, "none"));
  return text;
}

int test(const std::string& name, const po::variables_map& given) {
  const auto described = open_described(name);
  if (!described->grammar().is_machine) throw InputError("'" + name + "' does not describe a machine");
  const ir::TargetInfo& info = described->target().info;
  if (info.linker.empty()) throw InputError("'" + name + "' names no 'linker', so its code cannot be run");
  const int timeout = given["timeout"].as<int>();
  if (timeout < 1) throw UsageError("--timeout takes at least 1 second");

  // Some tests are meant to crash.
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  const target_test::Settings settings{
      given.contains("runner") ? split_words(given["runner"].as<std::string>())
                               : runner_command(described->target()),
      given["seed"].as<std::uint64_t>(), std::chrono::seconds(timeout), given.contains("fail-fast")};
  try {
    return test_target(*described, settings) ? success : faulty_input;
  } catch (const MissingTool& missing) {
    throw with_package(missing, described->target());
  }
}

}  // namespace

int target_command(const Words& arguments) {
  po::options_description visible("Flags of 'test'", 110);
  visible.add_options()("runner", po::value<std::string>()->value_name("CMD"),
                        "run each program as CMD PROGRAM, and not by the target's own runner");
  visible.add_options()("seed", po::value<std::uint64_t>()->value_name("N")->default_value(1),
                        "choose other random tests");
  visible.add_options()("timeout", po::value<int>()->value_name("SECONDS")->default_value(10),
                        "take a program that runs longer for an endless one");
  visible.add_options()("fail-fast", "stop soon after the first failure");
  visible.add_options()("help", "print this text");
  Words words;
  po::options_description all;
  all.add(visible).add_options()("word", po::value(&words));
  po::positional_options_description positional;
  positional.add("word", -1);

  po::variables_map given;
  po::store(po::command_line_parser(arguments).options(all).positional(positional).run(), given);
  po::notify(given);
  if (given.contains("help")) {
    print((std::ostringstream() << usage << visible).str());
    return success;
  }
  if (words.empty()) throw UsageError("'target' needs 'list', 'new' or 'test'");
  if (words[0] == "test") {
    if (words.size() != 2) throw UsageError("'target test' takes one target");
    return test(words[1], given);
  }
  if (words[0] != "list" && words[0] != "new")
    throw UsageError(fmt::format("there is no command 'target {}'", words[0]));
  if (arguments.size() > words.size()) throw UsageError(fmt::format("'target {}' takes no flags", words[0]));
  if (words[0] == "new") {
    if (words.size() != 2) throw UsageError("'target new' takes one name");
    write_new_target(words[1]);
  } else if (words.size() == 1) {
    for (const Target* target : known_targets()) print(summary_of(*target));
  } else {
    for (const std::string& name : std::span(words).subspan(1)) print(summary_of(*open_target(name)));
  }
  return success;
}

}  // namespace tessera::cli
