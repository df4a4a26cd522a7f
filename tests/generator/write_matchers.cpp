// Usage: write_matchers PITFALLS_DESCRIPTION PITFALLS_HEADER RANDOM_HEADER
// Runs the generator on each grammar, so that the tests can compile the real matchers of both kinds.
#include <fmt/core.h>

#include "generator/generate.hpp"
#include "random_grammar.hpp"
#include "support/files.hpp"

namespace {

using namespace tessera;

/// In the namespaces NAME_tables and NAME_dp.
std::string both_matchers(const SourceFile& file, Diagnostics& diagnostics) {
  using generator::MatcherKind;
  const mdesc::Grammar grammar = mdesc::read(file, diagnostics);
  return generator::generate(grammar, file, {MatcherKind::tables, grammar.name + "_tables"}, diagnostics) +
         generator::generate(grammar, file, {MatcherKind::dp, grammar.name + "_dp"}, diagnostics);
}

}  // namespace

int main(int, char** arguments) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    write_file(arguments[2], both_matchers(files.load(arguments[1]), diagnostics));
    std::string header;
    std::string list = "#define RANDOM_MATCHERS(EACH)";
    for (unsigned seed = 0; seed < testing::random_grammar_count; ++seed) {
      const std::string name = fmt::format("random{}", seed);
      header += both_matchers(files.add(name + ".mdesc", description_of(testing::make_random_grammar(seed))),
                              diagnostics);
      list += fmt::format(" EACH({0}_tables) EACH({0}_dp)", name);
    }
    write_file(arguments[3], header + list + "\n");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s%s\n", diagnostics.text().c_str(), error.what());
    return 1;
  }
}
