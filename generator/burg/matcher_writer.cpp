// The two matchers behind iburg's interface.
#include <numeric>

#include "embedded_texts.hpp"
#include "generator/analysis/labeller.hpp"
#include "generator/burg/writers.hpp"
#include "generator/writers.hpp"

namespace tessera::generator::burg {
namespace {

using mdesc::Grammar;

/// `starts` is by terminal.
void write_entries(const Grammar& grammar, const std::vector<std::uint32_t>& starts, CText& out) {
  const auto entry_of = [&](unsigned terminal) {
    return starts[terminal] << 2 | (grammar.operators[terminal].operand_count + 1);
  };
  out.array("static const uint_least32_t @entries[]", by_external_number(grammar.operators, "0", entry_of));
}

void write_numbers(std::string_view name, const std::vector<std::uint32_t>& numbers, CText& out) {
  const int bits = std::ranges::max(numbers) > UINT16_MAX ? 32 : 16;
  out.array(fmt::format("static const uint_least{}_t @{}[]", bits, name), numbers);
}

/// For the states under the state `p`, which mirror the tree.
class StateSpelling : public DpSpelling {
 public:
  StateSpelling(const Grammar& grammar, bool has_static_leaves)
      : grammar_(grammar), has_static_leaves_(has_static_leaves) {}

  std::string prefix() const override { return "@"; }

  bool needs_case(ir::Terminal terminal) const override {
    return !has_static_leaves_ || grammar_.operators[terminal].operand_count > 0;
  }

  std::string terminal_test(const std::vector<ir::Terminal>& terminals,
                            const mdesc::Path& path) const override {
    return fmt::format("{}->op == {}", state_at(path), grammar_.operators[terminals[0]].external_number);
  }

  std::string cost_at(const mdesc::Path& path, unsigned nonterminal) const override {
    return fmt::format("@cost_part({}->best[{}])", state_at(path), nonterminal);
  }

  std::string guard_test(const mdesc::Guard&) override {
    throw InternalError("iburg's format has no guards");
  }

 private:
  static std::string state_at(const mdesc::Path& path) {
    std::vector<std::string_view> steps;
    steps.reserve(path.size());
    for (const unsigned step : path) steps.emplace_back(step == 0 ? "left" : "right");
    return fmt::format("{}", fmt::join(steps, "->"));
  }

  const Grammar& grammar_;
  bool has_static_leaves_;
};

/// Replaces each leaf's start by its place in `@leaves`.
void write_static_leaves(const Grammar& grammar, std::uint64_t cost_bound, std::vector<std::uint32_t>& starts,
                         CText& out) {
  Labeller labeller(grammar);
  // The first is for an operator that is not declared, if the user's assertion lets that pass.
  std::vector<std::string> leaves{"{-1, 0, 0, {0}}"};
  for (unsigned terminal = 0; terminal < grammar.operators.size(); ++terminal) {
    if (grammar.operators[terminal].operand_count > 0) continue;
    const std::vector<ir::TreeNode> forest{{}, {.terminal = static_cast<ir::Terminal>(terminal)}};
    labeller.label(forest);
    std::vector<std::string> derivations;
    for (unsigned goal = 0; goal < grammar.nonterminals.size(); ++goal) {
      const Best& best = labeller.best({1, goal});
      derivations.push_back(best.cost < cost_bound
                                ? fmt::format("@derivation({}, {})", best.cost, best.production)
                                : "@no_derivation");
    }
    starts[terminal] = leaves.size();
    leaves.push_back(fmt::format("{{{}, 0, 0, {{{}}}}}", grammar.operators[terminal].external_number,
                                 fmt::join(derivations, ", ")));
  }
  out.array("static struct $state @leaves[]", leaves);
}

}  // namespace

void write_tables(const Grammar& grammar, const TableLayout& tables, CText& out) {
  std::vector<std::uint32_t> starts;
  for (unsigned terminal = 0; terminal < grammar.operators.size(); ++terminal) {
    const std::uint32_t rows = tables.terminals[terminal].rows;
    starts.push_back(grammar.operators[terminal].operand_count == 2 ? rows : tables.rows[rows]);
  }
  write_entries(grammar, starts, out);
  write_numbers("rows", tables.rows, out);

  // As in iburg no state is 0, so the rows of rules count from 1.
  std::vector<std::uint32_t> transitions = tables.transitions;
  for (std::uint32_t& transition : transitions) transition += 1U << 16;
  write_numbers("transitions", transitions, out);
  std::vector<std::uint32_t> rules(grammar.nonterminals.size());
  for (const unsigned choice : tables.choices)
    rules.push_back(choice == no_production ? 0
                                            : grammar.rule_of(grammar.productions[choice]).external_number);
  write_numbers("rules", rules, out);
  out.append(embedded::tables_c_in);
}

void write_dp(const Grammar& grammar, const Options& options, CText& out) {
  out.line("#define @COST_BOUND {}",
           options.max_cost ? std::to_string(*options.max_cost) : "((@Derivation)1 << 40)");
  out.line("#define @NO_MATCH {}", options.max_cost ? "@COST_BOUND" : "SHRT_MAX");
  out.append(embedded::dp_state_c_in);
  out.append(options.with_trace ? embedded::dp_traced_c_in : embedded::dp_plain_c_in);

  std::vector<std::uint32_t> starts(grammar.operators.size());
  std::iota(starts.begin(), starts.end(), 0);
  if (!options.with_trace)
    write_static_leaves(grammar, options.max_cost ? *options.max_cost : Best::impossible, starts, out);
  write_entries(grammar, starts, out);
  std::vector<std::uint32_t> rules{0};
  for (const mdesc::Production& production : grammar.productions)
    rules.push_back(grammar.rule_of(production).external_number);
  write_numbers("rules", rules, out);

  // Compilers make a slow loop or a call of anything shorter.
  out.line("static void @clear(@Derivation *best) {{");
  for (unsigned goal = 0; goal < grammar.nonterminals.size(); ++goal)
    out.line("  best[{}] = @no_derivation;", goal);
  out.line("}}\n");

  out.append(embedded::dp_derive_c_in);
  StateSpelling spelling(grammar, !options.with_trace);
  write_dp_cases(grammar, Ranking::least_cost, spelling, out);
  out.line("      default: break;\n  }}\n  return (STATE_TYPE)p;\n}}\n");
}

}  // namespace tessera::generator::burg
