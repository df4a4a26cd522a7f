// Runs the generator on each random grammar, so that the property test can compile the real matchers.
#include <fmt/core.h>

#include "generator/generate.hpp"
#include "random_grammar.hpp"
#include "support/files.hpp"

int main(int, char** arguments) {
  using namespace tessera;
  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    std::string header;
    std::string list;
    for (unsigned seed = 0; seed < testing::random_grammar_count; ++seed) {
      const std::string name = fmt::format("random{}", seed);
      const SourceFile& file = files.add(name + ".mdesc", description_of(testing::make_random_grammar(seed)));
      header += generator::generate(file, generator::MatcherKind::tables, diagnostics);
      list += fmt::format("tessera::targets::{}::make_matcher(),\n", name);
    }
    write_file(arguments[1], header + "inline const std::array random_matchers{\n" + list + "};\n");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s%s\n", diagnostics.text().c_str(), error.what());
    return 1;
  }
}
