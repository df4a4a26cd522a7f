#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/compile.hpp"
#include "cli/program.hpp"
#include "frontend/c/c.hpp"

namespace tessera::cli {

/// What to make of each source file. If the flags ask for several, the first of these wins.
enum class Product { preprocessed, tokens, tree, ir, nothing, assembly, object, executable };

/// A file, or a flag such as `-lm` whose place among the files matters to the linker.
struct Input {
  std::string text;
  bool is_file;
};

struct Options {
  Product product = Product::executable;
  std::optional<std::string> output{};
  std::vector<Input> inputs{};
  const ir::TargetInfo* target = nullptr;
  c::Options c{};
  CompileOptions back_end{};
  bool silences_warnings = false;
  bool verifies = false;
  bool reports_time = false;
  bool interprets = false;
};

enum class Driver { compile, run };

/// Gives nothing if the call only asked for help or the version, which this prints.
std::optional<Options> parse_options(const Words& arguments, Driver driver);

/// The value of `--matcher`.
Matcher matcher_named(const std::string& name);

}  // namespace tessera::cli
