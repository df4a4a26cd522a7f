// tessera-qbe: QBE's command line
#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <sstream>

#include "cli/faults.hpp"
#include "cli/options.hpp"
#include "cli/sources.hpp"
#include "frontend/qbe/qbe.hpp"
#include "support/files.hpp"

namespace tessera::cli {
namespace {

namespace po = boost::program_options;

/// QBE's names and Tessera's. The first is the default.
constexpr auto target_names = std::to_array<std::pair<std::string_view, const char*>>(
    {{"amd64_sysv", "x86_64"}, {"arm64", "aarch64"}, {"rv64", "riscv64"}});

std::shared_ptr<const Target> target_named(const std::string& name) {
  for (const auto& [theirs, ours] : target_names) {
    if (theirs == name) return built_target(ours);
  }
  if (name.ends_with("_apple"))
    throw UsageError(
        fmt::format("'{}' needs Mach-O and Apple's conventions; Tessera is for Linux and ELF", name));
  throw UsageError(fmt::format("there is no target '{}'; the targets are amd64_sysv, arm64 and rv64", name));
}

ir::Module read(const Words& paths, const Target& target, TimeReport* time_report) {
  const PhaseTimer timer(time_report, "read and parse");
  Sources sources;
  std::vector<const SourceFile*> files;
  for (const std::string& path : paths)
    files.push_back(path == "-" ? &sources.files.add(path, read_standard_input())
                                : &sources.files.load(path));
  return qbe::translate(files, target.info.layout, sources.diagnostics);
}

int qbe_command(const Words& arguments) {
  std::string output = "-";
  std::string target_name(target_names[0].first);
  Words levels{"2"};
  Words paths{"-"};
  po::options_description visible("Flags", 110);
  auto add = visible.add_options();
  add(",o", po::value(&output)->value_name("FILE"), "write to FILE, and not to the standard output");
  add(",t", po::value(&target_name)->value_name("TARGET"),
      "amd64_sysv (default), arm64 or rv64; -t? prints the default");
  add(",O", po::value(&levels)->value_name("LEVEL"), "0, 1, 2 (default), 3 or s");
  add(",c", "write an ELF object, and not assembly");
  add(",f", po::value<std::string>()->value_name("PIC"), "make code for a shared library");
  add("time-report", "print the time of each phase");
  add("help,h", "print this help");
  add("version", "print the version");

  po::options_description all;
  all.add(visible).add_options()("input", po::value(&paths));
  po::variables_map given;
  po::store(po::command_line_parser(arguments)
                .options(all)
                .positional(po::positional_options_description().add("input", -1))
                .run(),
            given);
  po::notify(given);

  if (given.contains("help")) {
    std::ostringstream flags;
    flags << visible;
    print(
        "Usage: tessera-qbe [FLAGS] [FILE...]\n\nCompiles QBE's IL, from the files or the standard input, to "
        "one "
        "file of assembly.\n\n" +
        flags.str());
    return success;
  }
  if (given.contains("version")) {
    print_version();
    return success;
  }
  if (target_name == "?") {
    print(fmt::format("{}\n", target_names[0].first));
    return success;
  }
  const bool is_shared = given.contains("-f");
  if (is_shared && given["-f"].as<std::string>() != "PIC") throw UsageError("the only flag with -f is -fPIC");
  const std::shared_ptr<const Target> target = target_named(target_name);
  const opt::Level level = level_named(levels.back());
  for (const std::string& path : paths) refuse_to_overwrite(path, output);

  TimeReport* const time_report = &progress();
  if (given.contains("time-report")) time_report->start_timing();
  ir::Module module = read(paths, *target, time_report);
  optimise(module, *target,
           {.level = level,
            .knows_c_library = false,
            .for_shared_library = is_shared,
            .time_report = time_report});
  write_file(output, compile(std::move(module), *target,
                             {.output = given.contains("-c") ? Output::object : Output::assembly,
                              .for_shared_library = is_shared,
                              .time_report = time_report,
                              .aligns_loops = level >= opt::Level::full}));
  if (given.contains("time-report")) print_to_error_stream(time_report->text());
  return success;
}

}  // namespace
}  // namespace tessera::cli

int main(int count, char** words) {
  return tessera::cli::run_program("tessera-qbe", tessera::cli::qbe_command, count, words);
}
