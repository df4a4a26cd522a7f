// tessera-gen: the generator alone, which the build runs before `tessera` exists.
#include <fmt/core.h>

#include <span>

#include "generator/generate.hpp"
#include "support/files.hpp"

int main(int count, char** words) try {
  using namespace tessera;
  const std::span<char*> arguments(words, count);
  if (arguments.size() != 4 || std::string_view(arguments[2]) != "-o") {
    fmt::print(stderr, "usage: tessera-gen DESCRIPTION -o HEADER\n");
    return 2;
  }

  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    const SourceFile& description = files.load(arguments[1]);
    write_file(arguments[3], generator::generate(description, generator::MatcherKind::tables, diagnostics));
  } catch (const InputError& error) {
    diagnostics.error(Location::none, error.what());
  } catch (const ReportedError&) {
    // The diagnostics say why.
  }
  fmt::print(stderr, "{}", diagnostics.text());
  return diagnostics.has_errors() ? 1 : 0;
} catch (const std::exception& fault) {
  std::fprintf(stderr, "tessera-gen: internal error: %s\n", fault.what());
  return 70;
}
