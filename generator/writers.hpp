// The parts of a generated header. codegen/matcher.hpp and codegen/target.hpp declare what they fill in.
#pragma once

#include "generator/chains.hpp"
#include "generator/cpp_expressions.hpp"
#include "generator/states.hpp"

namespace tessera::generator {

/// Writes `choices` and `label_by_tables`. False if the tables would be too large.
bool write_tables_matcher(const mdesc::Grammar& grammar, const Automaton& automaton, CppExpressions& guards,
                          CppText& out);
/// Writes `label_by_dp` or `label_by_munch`.
void write_dp_matcher(const mdesc::Grammar& grammar, Ranking ranking, CppExpressions& guards, CppText& out);

/// Writes `printer::actions` and, if the machine has encodings, `encoder::actions`.
void write_actions(const mdesc::Grammar& grammar, CppText& out);

/// Writes what a machine's C++ modules see.
void write_target_declarations(const mdesc::Grammar& grammar, CppText& out);
/// Writes `target()`, which needs the matcher and the actions.
void write_target(const mdesc::Grammar& grammar, const SourceFile& description, CppText& out);

}  // namespace tessera::generator
