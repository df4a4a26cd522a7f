#include "generator/writers.hpp"

namespace tessera::generator {
namespace {

void write_outcome_case(const TableLayout::Undecided& table, CppExpressions& guards, CppText& out) {
  std::string mask = "0";
  for (std::size_t bit = 0; bit < table.group.tests.size(); ++bit) {
    mask += fmt::format("\n        | std::uint64_t({}) << {}", guards.translate(table.group.tests[bit]), bit);
  }

  out.line("    case {}:", fmt::join(table.group.terminals, ": case "));
  if (table.group.operand_count > 0) {
    out.line("      return rows[{} + state_of(labels[node.kids[2]])] * {} + ({});", table.third_views,
             table.outcomes.size(), mask);
    return;
  }
  out.line("      switch ({}) {{", mask);
  for (std::size_t number = 1; number < table.outcomes.size(); ++number) {
    out.line("        case {:#x}U: return {};", table.outcomes[number], number);
  }
  out.line("        default: return 0;\n      }}");
}

}  // namespace

void write_tables_matcher(const TableLayout& tables, CppExpressions& guards, CppText& out) {
  std::vector<std::string> terminals;
  terminals.reserve(tables.terminals.size());
  for (const TableLayout::Terminal& terminal : tables.terminals)
    terminals.push_back(fmt::format("{{{}, {}}}", terminal.rows, terminal.value_limit));

  out.line("inline constexpr unsigned state_count = {};", tables.state_count);
  out.array("std::uint16_t", "choices", tables.choices);
  out.array("std::uint32_t", "rows", tables.rows);
  out.array("Transition", "transitions", tables.transitions);
  out.array("Transition", "outcomes", tables.outcomes);
  out.array("TerminalTables", "terminals", terminals);
  out.line("[[gnu::noinline]] inline unsigned outcome([[maybe_unused]] const TreeNode* nodes,");
  out.line("    [[maybe_unused]] const Transition* labels, const TreeNode& node) {{");
  out.line("  switch (node.terminal) {{");
  for (const TableLayout::Undecided& table : tables.undecided) write_outcome_case(table, guards, out);
  out.line("    default: return 0;\n  }}\n}}");
  out.line("inline void label_by_tables(std::span<const TreeNode> nodes, Transition* labels) {{");
  out.line("  label_with<terminals, rows, transitions, outcomes, outcome, {}>(nodes, labels);\n}}",
           least_small_value);
}

}  // namespace tessera::generator
