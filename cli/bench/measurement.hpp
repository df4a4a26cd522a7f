#pragma once

#include <array>
#include <map>

#include "cli/bench/workload.hpp"

namespace tessera::cli {

/// One matcher on the user's programs.
struct Contestant {
  std::string_view name;
  double label_ns_per_node;
  double reduce_ns_per_node;
  Selection total;
};

struct Measurement {
  std::shared_ptr<const DescribedTarget> described;
  std::size_t state_count = 0;  ///< 0 if they do not close.
  std::size_t table_bytes = 0;
  std::size_t node_count = 0;
  std::size_t tree_count = 0;
  std::vector<Contestant> contestants{};
  Workload workload{};  ///< With the least-cost covers.
};

/// Builds the matcher of an interpreted description first. Throws `InputError` if the modules have no code.
Measurement measure(const std::vector<ir::Module>& modules, std::shared_ptr<const DescribedTarget> described);

}  // namespace tessera::cli
