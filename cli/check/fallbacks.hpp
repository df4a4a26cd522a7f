#pragma once

#include <string>
#include <vector>

#include "codegen/target.hpp"

namespace tessera::cli {

struct Fallback {
  ir::Terminal terminal;
  std::string way;
};

/// What becomes of each operator on the types that a machine holds.
struct Fates {
  /// The matcher must cover every well-typed tree of these.
  std::vector<ir::Terminal> selected;
  /// These reach it too, but only where it has a rule for them.
  std::vector<ir::Terminal> optional;
  std::vector<Fallback> fallbacks;
};

/// Asks the back end's own expansions. An operator that they cannot do without is `selected`.
Fates find_fates(const codegen::Target& target);

}  // namespace tessera::cli
