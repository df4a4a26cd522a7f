#pragma once

#include "cli/bench/workload.hpp"

namespace tessera::cli {

/// The same selection problem for a selector that knows neither types nor guards. docs/tools.md has the
/// formats.
struct Export {
  std::string grammar;
  std::string trees;
};

Export export_work(const DescribedTarget& described, const Workload& workload);

}  // namespace tessera::cli
