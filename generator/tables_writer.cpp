#include <algorithm>
#include <map>

#include "generator/leaf_classes.hpp"
#include "generator/writers.hpp"

namespace tessera::generator {
namespace {

/// The values of a leaf that index its row directly.
constexpr std::int64_t least_small_value = -256;
constexpr std::int64_t small_value_count = 1023;
constexpr std::size_t entry_limit = 2'000'000;

// As codegen/matcher.hpp reads them.
using Row = std::vector<std::uint32_t>;
constexpr std::uint32_t undecided = 1U << 31;

std::uint32_t packed(Transition transition) {
  return transition.choices << 16 | transition.state;
}

/// Lays rows end to end, each distinct row once.
class RowPool {
 public:
  std::uint32_t start_of(const Row& row) {
    const auto [entry, is_new] = starts_.try_emplace(row, entries_.size());
    if (is_new) entries_.insert(entries_.end(), row.begin(), row.end());
    return entry->second;
  }
  const Row& entries() const { return entries_; }

 private:
  std::map<Row, std::uint32_t> starts_;
  Row entries_;
};

class TablesWriter {
 public:
  TablesWriter(const mdesc::Grammar& grammar, const Automaton& automaton, CppExpressions& guards)
      : grammar_(grammar),
        automaton_(automaton),
        guards_(guards),
        terminals_(grammar.terminal_count(), "{}") {
    // An operator without rules has zeros throughout, which must lead to the state that covers nothing.
    rows_.start_of(Row(automaton.state_count));
    transitions_.start_of(Row(automaton.state_count));
  }

  bool write(CppText& out) {
    for (const OperatorTable& table : automaton_.tables) {
      add(table);
      if (transitions_.entries().size() > entry_limit) return false;
    }
    Row choices;
    for (const Row& row : automaton_.choices) choices.insert(choices.end(), row.begin(), row.end());

    out.line("inline constexpr unsigned state_count = {};", automaton_.state_count);
    out.array("std::uint16_t", "choices", choices);
    out.array("std::uint32_t", "rows", rows_.entries());
    out.array("Transition", "transitions", transitions_.entries());
    out.array("Transition", "outcomes", outcomes_.entries());
    out.array("TerminalTables", "terminals", terminals_);
    out.line("[[gnu::noinline]] inline unsigned outcome([[maybe_unused]] const TreeNode* nodes,");
    out.line("    [[maybe_unused]] const Transition* labels, const TreeNode& node) {{");
    out.line("  switch (node.terminal) {{\n{}    default: return 0;\n  }}\n}}", outcome_cases_.text());
    out.line("inline void label_by_tables(std::span<const TreeNode> nodes, Transition* labels) {{");
    out.line("  label_with<terminals, rows, transitions, outcomes, outcome, {}>(nodes, labels);\n}}",
             least_small_value);
    return true;
  }

 private:
  void add(const OperatorTable& table) {
    const Row by_views = entries_by_views(table);
    const bool has_outcomes = *std::ranges::max_element(by_views) >= undecided;
    const bool is_by_value = has_outcomes && table.group.operand_count == 0;
    if (has_outcomes) add_outcome_case(table);

    Row row_of_view;
    for (unsigned second = 0; second < table.view_counts[1]; ++second) {
      Row row;
      for (const unsigned first : table.view_of_state[0])
        row.push_back(by_views[first * table.view_counts[1] + second]);
      if (table.group.operand_count == 0) row = is_by_value ? small_value_row(table, row[0]) : Row{row[0]};
      row_of_view.push_back(transitions_.start_of(row));
    }
    Row row_of_state;
    for (const unsigned second : table.view_of_state[1]) row_of_state.push_back(row_of_view[second]);
    if (table.group.operand_count < 2) row_of_state.resize(1);

    for (const ir::Terminal terminal : table.group.terminals) {
      terminals_[terminal] =
          fmt::format("{{{}, {}}}", rows_.start_of(row_of_state), is_by_value ? small_value_count : 0);
    }
  }

  /// By the views of the first two operands. Tests and a third operand are looked at only where they matter.
  Row entries_by_views(const OperatorTable& table) {
    Row outcomes(table.view_counts[2] * table.outcomes.size());
    Row entries;
    for (auto next = table.transitions.begin(); next != table.transitions.end(); next += outcomes.size()) {
      std::transform(next, next + outcomes.size(), outcomes.begin(), packed);
      const bool is_decided = std::ranges::count(outcomes, outcomes[0]) == std::ssize(outcomes);
      entries.push_back(is_decided ? outcomes[0] : undecided + outcomes_.start_of(outcomes));
    }
    return entries;
  }

  Row small_value_row(const OperatorTable& table, std::uint32_t for_the_rest) const {
    Row row;
    for (std::int64_t value = least_small_value; value < least_small_value + small_value_count; ++value) {
      const auto outcome = std::ranges::find(table.outcomes, leaf_class(value, table.group.tests, grammar_));
      row.push_back(packed(table.transitions.at(outcome - table.outcomes.begin())));
    }
    row.push_back(for_the_rest);
    return row;
  }

  void add_outcome_case(const OperatorTable& table) {
    std::string mask = "0";
    for (std::size_t bit = 0; bit < table.group.tests.size(); ++bit) {
      mask +=
          fmt::format("\n        | std::uint64_t({}) << {}", guards_.translate(table.group.tests[bit]), bit);
    }

    CppText& out = outcome_cases_;
    out.line("    case {}:", fmt::join(table.group.terminals, ": case "));
    if (table.group.operand_count > 0) {
      const std::size_t third = rows_.start_of(table.view_of_state[2]);
      out.line("      return rows[{} + state_of(labels[node.kids[2]])] * {} + ({});", third,
               table.outcomes.size(), mask);
      return;
    }
    out.line("      switch ({}) {{", mask);
    for (std::size_t number = 1; number < table.outcomes.size(); ++number) {
      out.line("        case {:#x}U: return {};", table.outcomes[number], number);
    }
    out.line("        default: return 0;\n      }}");
  }

  const mdesc::Grammar& grammar_;
  const Automaton& automaton_;
  CppExpressions& guards_;
  std::vector<std::string> terminals_;
  RowPool rows_;
  RowPool transitions_;
  RowPool outcomes_;
  CppText outcome_cases_;
};

}  // namespace

bool write_tables_matcher(const mdesc::Grammar& grammar, const Automaton& automaton, CppExpressions& guards,
                          CppText& out) {
  return TablesWriter(grammar, automaton, guards).write(out);
}

}  // namespace tessera::generator
