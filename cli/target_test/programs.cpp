#include "cli/target_test/programs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/translator.hpp"
#include "codegen/select/coverage.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace tessera::cli::target_test {
namespace {

namespace fs = std::filesystem;

fs::path small_library_folder() {
  return installation() / "lib/tessera/testing";
}

/// Whether it needs a header that neither Tessera nor the small library has.
bool includes_a_library(const fs::path& source) {
  constexpr std::string_view directive = "#include <";
  const std::string text = read_file(source);
  for (std::size_t at = text.find(directive); at != text.npos; at = text.find(directive, at)) {
    at += directive.size();
    const std::string name = text.substr(at, text.find('>', at) - at);
    if (!exists(small_library_folder() / name) && !exists(installation() / "lib/tessera/include" / name))
      return true;
  }
  return false;
}

struct Way {
  const char* name;
  bool has_frequencies;
  bool optimises;
  bool is_position_independent = false;  ///< Only for programs with thread-local data.
};

/// The optimiser leaves the peephole rules few of the pairs that a program is written to have.
constexpr std::array ways{Way{"", false, false}, Way{"with the peephole pass, ", true, false},
                          Way{"at -O2, ", false, true}, Way{"with -fPIC, ", false, false, true}};

/// The back end then takes it for optimised.
ir::Module with_frequencies(ir::Module module) {
  for (ir::Function& function : module.functions) {
    for (ir::Block& block : function.blocks) block.frequency = 1;
  }
  return module;
}

bool imports_a_library(const ir::Module& module) {
  constexpr std::array provided{"putchar", "exit",    "memcpy", "memmove", "memset", "memcmp",
                                "printf",  "vprintf", "puts",   "strlen",  "strcmp"};
  std::vector<bool> is_defined(module.symbols.size());
  for (const ir::Function& function : module.functions) is_defined[index(function.symbol)] = true;
  for (const ir::Data& data : module.data) is_defined[index(data.symbol)] = true;
  for (std::uint32_t number = 0; number < is_defined.size(); ++number) {
    const ir::Symbol& symbol = module.symbols[ir::SymbolId{number}];
    const bool is_imported = !is_defined[number] && symbol.linkage == ir::Linkage::external;
    if (is_imported && std::ranges::count(provided, symbol.name) == 0) return true;
  }
  return false;
}

/// Each machine has one of the wide floats at most.
bool uses_foreign_floats(const ir::Module& module, const Target& target) {
  const auto is_foreign = [&](const ir::Node& node) {
    return bit_width(node.type) > 64 && !target.holds(node.type) && node.type != module.layout.long_double;
  };
  return std::ranges::any_of(module.functions, [&](const ir::Function& function) {
    return std::ranges::any_of(function.nodes, is_foreign);
  });
}

std::string first_difference(const std::string& expected, const std::string& actual) {
  const std::size_t at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  const std::size_t start = at == 0 ? 0 : expected.rfind('\n', at - 1) + 1;
  const auto line_of = [&](const std::string& text) {
    return text.substr(start, text.find('\n', start) - start);
  };
  return fmt::format("line {} of its output is wrong\n  expected      {}\n  actual        {}",
                     std::count(expected.begin(), expected.begin() + start, '\n') + 1, line_of(expected),
                     line_of(actual));
}

}  // namespace

std::vector<fs::path> shipped_programs() {
  const fs::path folder = installation() / "lib/tessera/programs";
  if (!fs::is_directory(folder))
    throw InputError(fmt::format("the test programs are not in '{}'", folder.string()));
  std::vector<fs::path> sources;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (path.extension() == ".c" || path.extension() == ".pas" || path.extension() == ".lox" ||
        path.extension() == ".ssa" || path.extension() == ".tir")
      sources.push_back(path);
  }
  std::sort(sources.begin(), sources.end());
  return sources;
}

std::vector<fs::path> small_library() {
  return {small_library_folder() / "printf.c", small_library_folder() / "string.c"};
}

ProgramVerdict examine_program(const fs::path& source, const Target& target, Compiler& compiler,
                               const Toolchain& toolchain) {
  if (!target.has_c_library && includes_a_library(source)) return {ProgramVerdict::skipped};
  if (source.extension() == ".lox" && target.info.layout.pointer != ir::Type::i64)
    return {ProgramVerdict::skipped};
  if (source.extension() == ".ssa" && target.info.layout.pointer != ir::Type::i64)
    return {ProgramVerdict::skipped};
  Options options = default_options({std::shared_ptr<const Target>(), &target});
  options.warnings.is_silent = true;
  if (!target.has_c_library) options.c.preprocess.system_folders.push_back(small_library_folder());
  const char* current_way = "";
  try {
    ir::Module module = Translator(options).to_module(source);
    const bool has_thread_local_data = std::ranges::any_of(module.symbols, &ir::Symbol::is_thread_local);
    if ((!target.has_c_library && imports_a_library(module)) || uses_foreign_floats(module, target) ||
        (has_thread_local_data && !codegen::Coverage(target).covers_thread_local_data())) {
      return {ProgramVerdict::skipped};
    }
    const std::string expected = read_file(fs::path(source).replace_extension(".expected"));
    Rules rules;
    for (const Way& way : ways) {
      if (way.is_position_independent && !has_thread_local_data) continue;
      current_way = way.name;
      Compiled compiled;
      compiler.compile(way.has_frequencies ? with_frequencies(module) : module,
                       {.is_harness = false,
                        .optimises = way.optimises,
                        .is_position_independent = way.is_position_independent},
                       compiled);
      const std::string actual = toolchain.output_of(compiled);
      if (actual != expected) return {ProgramVerdict::failed, way.name + first_difference(expected, actual)};
      rules.merge(compiled.rules());
    }
    return {ProgramVerdict::passed, "", rules};
  } catch (const ReportedError&) {
    return {ProgramVerdict::failed, "it does not compile"};
  } catch (const Trouble& trouble) {
    return {ProgramVerdict::failed, current_way + std::string(trouble.what())};
  }
}

}  // namespace tessera::cli::target_test
