#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/compile.hpp"
#include "cli/dependencies.hpp"
#include "cli/file_kinds.hpp"
#include "cli/program.hpp"
#include "frontend/c/c.hpp"
#include "frontend/pascal/pascal.hpp"

namespace tessera::cli {

/// What to make of each source file. If the flags ask for several, the first of these wins.
enum class Product { dependencies, preprocessed, tokens, tree, ir, nothing, assembly, object, executable };

/// A file, or a flag such as `-lm` whose place among the files matters to the linker.
struct Input {
  std::string text;
  bool is_file;
};

struct Options {
  Product product = Product::executable;
  std::optional<std::string> output{};
  std::vector<Input> inputs{};
  std::shared_ptr<const Target> target{};
  c::Options c{};
  pascal::Options pascal{};
  opt::Options optimiser{.level = opt::Level::none};
  CompileOptions back_end{};
  WarningOptions warnings{};
  DependencyOptions dependencies{};
  /// For the tool that assembles.
  Words assembler_flags{};
  /// What `-x` says of the files that follow it, and of those before.
  std::optional<FileKind> next_kind{};
  std::map<std::string, FileKind> kinds{};
  bool verifies = false;
  bool reports_time = false;
  bool interprets = false;
  bool traces = false;

  FileKind kind_of(const std::string& path) const {
    return kinds.contains(path) ? kinds.at(path) : kind_by_extension(path);
  }
};

enum class Driver { compile, run };

/// Takes the value of `--target`.
using TargetOpener = std::function<std::shared_ptr<const Target>(const std::string&)>;

/// Gives nothing if the call only asked for help or the version, which this prints.
std::optional<Options> parse_options(const Words& arguments, Driver driver, const TargetOpener& open_target);
/// Those of a call without flags or files.
Options default_options(std::shared_ptr<const Target> target);

/// The value of `-O`.
opt::Level level_named(const std::string& name);
/// The value of `--matcher`.
MatcherKind matcher_named(const std::string& name);
bool names_a_path(const std::string& target);
/// Throws `UsageError` if there is none of that name.
std::shared_ptr<const Target> built_target(const std::string& name);

/// The folder that holds `bin`, `lib` and `include`. The build tree is laid out like an installation.
std::filesystem::path installation();

/// `tessera compile`, for a program that knows the targets that `open_target` finds.
int compile_with(const Words& arguments, const TargetOpener& open_target);

}  // namespace tessera::cli
