#pragma once

#include <optional>
#include <vector>

#include "ir/production.hpp"
#include "mdesc/grammar.hpp"

namespace tessera::generator {

struct ProductionTables {
  std::vector<ir::Production> productions;
  std::vector<ir::OperandSpec> operand_specs;
};

/// Nothing for what the selector need not store.
std::optional<ir::OperandSpec::Kind> spec_kind(const mdesc::Operand& operand, const mdesc::Grammar& grammar);
ProductionTables tabulate_productions(const mdesc::Grammar& grammar);

/// The rule that stands in for `production`, a chain from a class, when that register's value was spilled.
std::optional<unsigned> spill_rule_for(const mdesc::Production& production, const mdesc::Grammar& grammar);
/// The same for each rule.
std::vector<std::optional<unsigned>> spill_rules(const mdesc::Grammar& grammar);

}  // namespace tessera::generator
