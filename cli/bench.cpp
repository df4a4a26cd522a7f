// tessera bench
#include "cli/bench/export.hpp"
#include "cli/bench/reports.hpp"
#include "cli/targets.hpp"
#include "cli/tool_options.hpp"
#include "cli/translator.hpp"
#include "support/files.hpp"

namespace tessera::cli {
namespace {

const Tool tool{
    "Usage: tessera bench [FLAGS] [DESCRIPTION [DESCRIPTION]] FILE...\n\n"
    "Measures instruction selection on the programs. Two descriptions, or --target and one, are compared "
    "function by\n"
    "function. The matcher of a description is built with $CXX, or else c++.\n",
    {{"target", "NAME", "use the description of this target"},
     {"json", nullptr, "print one JSON object and nothing else"},
     {"export", "FOLDER", "write grammar.brg and trees.txt there, for other selectors"}},
    true};

std::vector<ir::Module> translate_all(const Words& words,
                                      const std::shared_ptr<const DescribedTarget>& described) {
  Options options =
      *parse_options(words, Driver::compile, [&](const std::string&) { return target_of(described); });
  options.warnings.is_silent = true;
  Translator translator(options);
  std::vector<ir::Module> modules;
  for_each_file(options, [&](const std::string& path) {
    if (!is_source(kind_by_extension(path))) throw UsageError("'" + path + "' is not a source file");
    modules.push_back(translator.to_module(path));
  });
  return modules;
}

void write_export(const std::filesystem::path& folder, const Measurement& measurement) {
  const Export work = export_work(*measurement.described, measurement.workload);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError("cannot make the folder '" + folder.string() + "': " + error.message());
  write_file(folder / "grammar.brg", work.grammar);
  write_file(folder / "trees.txt", work.trees);
}

}  // namespace

int bench_command(const Words& arguments) {
  std::optional<ToolOptions> given = parse_tool_options(arguments, tool);
  if (!given) return success;
  const Words descriptions = take_descriptions(*given);
  if (descriptions.size() > 2) throw UsageError("bench compares at most two descriptions");

  std::vector<std::shared_ptr<const DescribedTarget>> all(descriptions.size());
  std::ranges::transform(descriptions, all.begin(), open_described);
  if (target_of(all.front())->info.layout != target_of(all.back())->info.layout)
    throw InputError(
        "the two descriptions have different data layouts, so they cannot compile the same trees");

  const std::vector<ir::Module> modules = translate_all(given->words, all.front());
  std::vector<Measurement> measurements;
  measurements.reserve(all.size());
  for (const auto& described : all) measurements.push_back(measure(modules, described));
  if (given->has("export")) write_export(given->flags.at("export"), measurements.front());
  print(given->has("json") ? as_json(measurements) : as_text(measurements));
  return success;
}

}  // namespace tessera::cli
