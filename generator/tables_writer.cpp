#include <algorithm>
#include <map>

#include "generator/leaf_classes.hpp"
#include "generator/writers.hpp"

namespace tessera::generator {
namespace {

/// The values of a leaf that its table holds directly; `label_with` is told the same two numbers.
constexpr std::int64_t least_small_value = -256;
constexpr std::int64_t small_value_count = 1023;
constexpr unsigned undecided = 0xFFFF;

/// Lays rows end to end, each distinct row once.
template <class Element>
class RowPool {
 public:
  std::size_t start_of(const std::vector<Element>& row) {
    const auto [entry, is_new] = starts_.try_emplace(row, elements_.size());
    if (is_new) elements_.insert(elements_.end(), row.begin(), row.end());
    return entry->second;
  }
  const std::vector<Element>& elements() const { return elements_; }

 private:
  std::map<std::vector<Element>, std::size_t> starts_;
  std::vector<Element> elements_;
};

std::vector<std::string> spelled(const std::vector<Transition>& transitions) {
  std::vector<std::string> texts;
  texts.reserve(transitions.size());
  for (const Transition& transition : transitions)
    texts.push_back(fmt::format("{{{}, {}}}", transition.state, transition.choices));
  return texts;
}

class TablesWriter {
 public:
  TablesWriter(const mdesc::Grammar& grammar, const Automaton& automaton, CppExpressions& guards)
      : grammar_(grammar),
        automaton_(automaton),
        guards_(guards),
        terminals_(grammar.terminal_count(), "{}") {
    // An operator without rules has zeros throughout, which must lead to the state that covers nothing.
    views_.start_of(std::vector<unsigned>(automaton.state_count, 0));
    transitions_.start_of({{0, 0}});
    for (const OperatorTable& table : automaton.tables) add(table);
  }

  bool write(CppText& out) const {
    if (outcomes_.elements().size() > 0xFFFF) return false;
    std::vector<unsigned> choices;
    for (const std::vector<unsigned>& row : automaton_.choices)
      choices.insert(choices.end(), row.begin(), row.end());

    out.line("inline constexpr unsigned state_count = {};", automaton_.state_count);
    out.array("std::uint16_t", "choices", choices);
    out.array("std::uint16_t", "views", views_.elements());
    out.array("Transition", "transitions", spelled(transitions_.elements()));
    out.array("Transition", "outcomes", spelled(outcomes_.elements()));
    out.array("TerminalTables", "terminals", terminals_);
    out.line(
        "inline unsigned outcome([[maybe_unused]] const TreeNode* nodes, [[maybe_unused]] const Transition* "
        "labels,");
    out.line("                        const TreeNode& node) {{");
    out.line("  switch (node.terminal) {{\n{}    default: return 0;\n  }}\n}}", outcome_cases_.text());
    out.line("inline void label_by_tables(std::span<const TreeNode> nodes, Transition* labels) {{");
    out.line("  label_with<terminals, views, transitions, outcomes, outcome, {}, {}>(nodes, labels);\n}}",
             least_small_value, small_value_count);
    return true;
  }

 private:
  void add(const OperatorTable& table) {
    // The first two operands index the table. Tests and a third operand are looked at only where they matter.
    const std::size_t variety = table.view_counts[2] * table.outcomes.size();
    std::vector<Transition> entries;
    for (auto first = table.transitions.begin(); first != table.transitions.end(); first += variety) {
      const std::vector<Transition> row(first, first + variety);
      const bool is_decided = std::ranges::count(row, row[0]) == std::ssize(row);
      entries.push_back(is_decided ? row[0]
                                   : Transition{undecided, static_cast<unsigned>(outcomes_.start_of(row))});
    }
    const bool has_outcomes = std::ranges::count(entries, undecided, &Transition::state) > 0;
    const bool is_by_value = has_outcomes && table.group.operand_count == 0;
    if (is_by_value) entries = small_value_entries(table, entries[0]);
    if (has_outcomes) add_outcome_case(table);

    const std::size_t first = transitions_.start_of(entries);
    const std::size_t left = scaled_views(table, 0, table.view_counts[1]);
    const std::size_t right = scaled_views(table, 1, 1);
    for (const ir::Terminal terminal : table.group.terminals) {
      terminals_[terminal] =
          fmt::format("{{{}, {}, {}, {}}}", first, left, right, is_by_value ? UINT32_MAX : 0);
    }
  }

  std::size_t scaled_views(const OperatorTable& table, unsigned position, unsigned scale) {
    std::vector<unsigned> row = table.view_of_state[position];
    for (unsigned& view : row) view *= scale;
    return views_.start_of(row);
  }

  std::vector<Transition> small_value_entries(const OperatorTable& table, Transition for_the_rest) const {
    std::vector<Transition> entries;
    for (std::int64_t value = least_small_value; value < least_small_value + small_value_count; ++value) {
      const auto outcome = std::ranges::find(table.outcomes, leaf_class(value, table.group.tests, grammar_));
      entries.push_back(table.transitions.at(outcome - table.outcomes.begin()));
    }
    entries.push_back(for_the_rest);
    return entries;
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
      const std::size_t third = views_.start_of(table.view_of_state[2]);
      out.line("      return views[{} + labels[node.kids[2]].state] * {} + ({});", third,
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
  RowPool<unsigned> views_;
  RowPool<Transition> transitions_;
  RowPool<Transition> outcomes_;
  CppText outcome_cases_;
};

}  // namespace

bool write_tables_matcher(const mdesc::Grammar& grammar, const Automaton& automaton, CppExpressions& guards,
                          CppText& out) {
  return TablesWriter(grammar, automaton, guards).write(out);
}

}  // namespace tessera::generator
