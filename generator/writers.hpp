// The parts of a generated header. codegen/matcher.hpp and codegen/target.hpp declare what they fill in.
#pragma once

#include "generator/chains.hpp"
#include "generator/cpp_expressions.hpp"
#include "generator/table_layout.hpp"

namespace tessera::generator {

/// Writes `choices` and `label_by_tables`.
void write_tables_matcher(const TableLayout& tables, CppExpressions& guards, CppText& out);
/// Writes `label_by_dp` or `label_by_munch`.
void write_dp_matcher(const mdesc::Grammar& grammar, Ranking ranking, CppExpressions& guards, CppText& out);

/// How a dp matcher reaches the nodes under the one that it labels.
class DpSpelling {
 public:
  virtual ~DpSpelling() = default;

  /// Stands before the names of the local variables, and of the helpers that ir/matching.hpp shows.
  virtual std::string prefix() const = 0;
  virtual bool needs_case(ir::Terminal terminal) const = 0;
  virtual std::string terminal_test(const std::vector<ir::Terminal>& terminals,
                                    const mdesc::Path& path) const = 0;
  virtual std::string cost_at(const mdesc::Path& path, unsigned nonterminal) const = 0;
  virtual std::string guard_test(const mdesc::Guard& guard) = 0;
};

/// Writes the cases of a switch over terminals, in what C89 and C++ share. They fill the array `best`.
void write_dp_cases(const mdesc::Grammar& grammar, Ranking ranking, DpSpelling& spelling, CppText& out);

/// Writes `printer::actions` and, if the machine has encodings, `encoder::actions`.
void write_actions(const mdesc::Grammar& grammar, CppText& out);

/// Writes what a machine's C++ modules see.
void write_target_declarations(const mdesc::Grammar& grammar, CppText& out);
/// Writes `target()`, which needs the matcher and the actions.
void write_target(const mdesc::Grammar& grammar, const SourceFile& description, CppText& out);

}  // namespace tessera::generator
