#include "cli/described/described_target.hpp"

#include <fmt/core.h>

#include "cli/described/interpreted_target.hpp"

namespace tessera::cli {

DescribedTarget::DescribedTarget(const Target& built)
    : file_(&files_.add(std::string(built.description_name), std::string(built.description_text))),
      target_(&built) {
  read();
}

DescribedTarget::DescribedTarget(const std::string& path) : file_(&files_.load(path)) {
  read();
  if (!grammar_.is_machine) return;
  interpreted_ = interpret_description(grammar_, *file_);
  target_ = interpreted_.get();
}

void DescribedTarget::read() {
  Diagnostics diagnostics(files_);
  try {
    grammar_ = mdesc::read(*file_, diagnostics);
  } catch (const ReportedError&) {
    fmt::print(stderr, "{}", diagnostics.text());
    throw;
  }
}

std::string DescribedTarget::place_of(const mdesc::Rule& rule) const {
  const Place place = files_.place_of(rule.location);
  return fmt::format("{}:{}", place.file, place.line);
}

}  // namespace tessera::cli
