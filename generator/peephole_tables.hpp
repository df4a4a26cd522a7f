#pragma once

#include <vector>

#include "mdesc/grammar.hpp"

namespace tessera::generator {

struct PeepholeTables {
  std::vector<ir::RuleTraits> traits;
  std::vector<ir::PeepholeRule> rules;
};

PeepholeTables tabulate_peepholes(const mdesc::Grammar& grammar);

}  // namespace tessera::generator
