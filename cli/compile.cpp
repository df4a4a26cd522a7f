// tessera compile, and tessera-cc
#include <fmt/core.h>

#include <algorithm>

#include "cli/link.hpp"
#include "cli/sources.hpp"
#include "cli/target_tools.hpp"
#include "support/files.hpp"

namespace tessera::cli {
namespace {

std::string output_for(const std::string& input, const Options& options) {
  if (options.output) return *options.output;
  if (options.product == Product::executable) return "a.out";
  if (options.product < Product::assembly) return "-";
  return std::filesystem::path(input).filename().replace_extension(options.product == Product::object ? ".o"
                                                                                                      : ".s");
}

bool has_output(const std::string& input, Product product) {
  const FileKind kind = kind_of(input);
  return product == Product::executable || is_source(kind) ||
         (kind == FileKind::assembly && product == Product::object);
}

/// Refuses a wrong call before any file is written.
void check_outputs(const Options& options) {
  Words outputs;
  for_each_file(options, [&](const std::string& input) {
    if (has_output(input, options.product)) outputs.push_back(output_for(input, options));
  });
  if (options.product == Product::executable) {
    outputs.resize(1);
    if (outputs[0] == "-") throw UsageError("a linked program cannot go to the standard output");
  }
  if (options.output && outputs.size() > 1) {
    throw UsageError("-o names one file, but each input has its own output");
  }
  for (const std::string& output : outputs) {
    for_each_file(options, [&](const std::string& input) { refuse_to_overwrite(input, output); });
  }
}

void process_separately(const std::string& input, const Options& options, Translator& translator) {
  const std::string output = output_for(input, options);
  if (!has_output(input, options.product)) {
    print_to_error_stream(fmt::format("tessera: warning: '{}' is not used at this stage\n", input));
  } else if (kind_of(input) == FileKind::assembly) {
    run_tool(assembler_command(*options.target, input, output));
  } else {
    const std::string contents = translator.make(options.product, input);
    const PhaseTimer timer(translator.time_report(), "write");
    if (options.product != Product::nothing) write_file(output, contents);
  }
}

}  // namespace

int compile_with(const Words& arguments, const TargetOpener& open_target) {
  const std::optional<Options> options = parse_options(arguments, Driver::compile, open_target);
  if (!options) return success;
  check_outputs(*options);

  Translator translator(*options);
  try {
    if (options->product == Product::executable) {
      link(*options, compile_sources(*options, translator), output_for("", *options),
           translator.time_report());
    } else {
      for_each_file(*options,
                    [&](const std::string& input) { process_separately(input, *options, translator); });
    }
  } catch (const MissingTool& missing) {
    throw with_package(missing, *options->target);
  }
  translator.print_time_report();
  return success;
}

}  // namespace tessera::cli
