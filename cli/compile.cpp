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

bool has_output(const std::string& input, const Options& options) {
  const FileKind kind = options.kind_of(input);
  return options.product == Product::executable || is_source(kind) ||
         (is_assembly(kind) && options.product == Product::object);
}

/// Refuses a wrong call before any file is written.
void check_outputs(const Options& options) {
  Words outputs;
  for_each_file(options, [&](const std::string& input) {
    if (has_output(input, options)) outputs.push_back(output_for(input, options));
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

void write_dependencies(const std::string& input, const Options& options,
                        const std::vector<c::Inclusion>& headers) {
  if (!options.dependencies.is_wanted) return;
  const std::filesystem::path object = std::filesystem::path(input).filename().replace_extension(".o");
  std::filesystem::path target =
      options.product > Product::preprocessed ? options.output.value_or(object) : object.string();
  const std::string rule = dependency_rule(options.dependencies, target, input, headers);
  const std::string file = options.dependencies.file.value_or(options.product == Product::dependencies
                                                                  ? output_for(input, options)
                                                                  : target.replace_extension(".d").string());
  refuse_to_overwrite(input, file);
  write_file(file, rule);
}

void compile_and_link(const Options& options, Translator& translator) {
  std::vector<std::string> objects;
  for_each_file(options, [&](const std::string& input) {
    if (!is_source(options.kind_of(input))) return;
    objects.push_back(translator.make(Product::object, input));
    write_dependencies(input, options, translator.headers());
  });
  link(options, objects, output_for("", options), translator.time_report());
}

void process_separately(const std::string& input, const Options& options, Translator& translator) {
  const std::string output = output_for(input, options);
  if (!has_output(input, options)) {
    print_to_error_stream(fmt::format("tessera: warning: '{}' is not used at this stage\n", input));
  } else if (is_assembly(options.kind_of(input))) {
    assemble(options, input, output);
    write_dependencies(input, options, {});
  } else {
    const std::string contents = translator.make(options.product, input);
    const PhaseTimer timer(translator.time_report(), "write");
    write_dependencies(input, options, translator.headers());
    if (options.product != Product::nothing && options.product != Product::dependencies)
      write_file(output, contents);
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
      compile_and_link(*options, translator);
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
