#include "generator/table_layout.hpp"

#include <algorithm>
#include <map>

#include "generator/leaf_classes.hpp"

namespace tessera::generator {
namespace {

constexpr std::uint32_t small_value_count = 1023;
constexpr std::size_t entry_limit = 2'000'000;

using Row = TableLayout::Row;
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

class Arranger {
 public:
  Arranger(const mdesc::Grammar& grammar, const Automaton& automaton)
      : grammar_(grammar), automaton_(automaton) {
    layout_.state_count = automaton.state_count;
    layout_.terminals.resize(grammar.terminal_count());
    // An operator without rules has zeros throughout, which must lead to the state that covers nothing.
    rows_.start_of(Row(automaton.state_count));
    transitions_.start_of(Row(automaton.state_count));
  }

  std::optional<TableLayout> arrange() {
    if (automaton_.choices.size() * grammar_.nonterminals.size() > entry_limit) return std::nullopt;
    for (const OperatorTable& table : automaton_.tables) {
      add(table);
      if (transitions_.entries().size() + rows_.entries().size() > entry_limit) return std::nullopt;
    }
    for (const Row& row : automaton_.choices)
      layout_.choices.insert(layout_.choices.end(), row.begin(), row.end());
    layout_.rows = rows_.entries();
    layout_.transitions = transitions_.entries();
    layout_.outcomes = outcomes_.entries();
    return std::move(layout_);
  }

 private:
  void add(const OperatorTable& table) {
    const Row by_views = entries_by_views(table);
    const bool has_outcomes = *std::ranges::max_element(by_views) >= undecided;
    const bool is_by_value = has_outcomes && table.group.operand_count == 0;
    if (has_outcomes) {
      const std::uint32_t third = table.group.operand_count > 0 ? rows_.start_of(table.view_of_state[2]) : 0;
      layout_.undecided.push_back({table.group, table.outcomes, third});
    }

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
      layout_.terminals[terminal] = {rows_.start_of(row_of_state), is_by_value ? small_value_count : 0};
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

  const mdesc::Grammar& grammar_;
  const Automaton& automaton_;
  TableLayout layout_;
  RowPool rows_;
  RowPool transitions_;
  RowPool outcomes_;
};

}  // namespace

std::optional<TableLayout> lay_out_tables(const mdesc::Grammar& grammar) {
  const std::optional<Automaton> automaton = build_automaton(grammar);
  return automaton ? Arranger(grammar, *automaton).arrange() : std::nullopt;
}

}  // namespace tessera::generator
