// Straight-line code for each operator: productions that start with the same tests share them, the best
// derivations stay in local variables, and chain rules are closed beforehand.
#include <algorithm>
#include <map>
#include <set>

#include "generator/chains.hpp"
#include "generator/writers.hpp"

namespace tessera::generator {
namespace {

struct Candidate {
  std::vector<std::string> tests;
  std::string update;
};

class DpWriter {
 public:
  DpWriter(const mdesc::Grammar& grammar, Ranking ranking, DpSpelling& spelling, CppText& out)
      : grammar_(grammar),
        is_greedy_(ranking == Ranking::largest_tile),
        spelling_(spelling),
        prefix_(spelling.prefix()),
        out_(out),
        chains_(grammar) {}

  void write() {
    std::map<ir::Terminal, std::vector<unsigned>> by_terminal;
    for (unsigned number = 0; number < grammar_.productions.size(); ++number) {
      for (const ir::Terminal terminal : grammar_.productions[number].pattern.terminals)
        if (spelling_.needs_case(terminal)) by_terminal[terminal].push_back(number);
    }
    std::map<std::vector<unsigned>, std::vector<ir::Terminal>> cases;
    for (const auto& [terminal, productions] : by_terminal) cases[productions].push_back(terminal);

    for (const auto& [productions, terminals] : cases) {
      out_.line("      case {}: {{", fmt::join(terminals, ": case "));
      write_case(productions);
      out_.line("        break;\n      }}");
    }
  }

 private:
  void write_case(const std::vector<unsigned>& productions) {
    std::set<unsigned> direct;
    std::vector<Candidate> candidates;
    for (const unsigned number : productions) {
      direct.insert(grammar_.rule_of(grammar_.productions[number]).nonterminal);
      candidates.push_back(candidate(number));
    }
    std::set<unsigned> derived = direct;
    for (const unsigned source : direct) {
      for (const Chain& chain : chains_.from(source)) derived.insert(chain.to);
    }

    for (const unsigned goal : derived)
      out_.line("        {0}Derivation {0}d{1} = {0}no_derivation;", prefix_, goal);
    std::ranges::stable_sort(candidates, {}, &Candidate::tests);
    write_candidates(candidates);
    write_chains(direct);
    for (const unsigned goal : derived) out_.line("        {0}best[{1}] = {0}d{1};", prefix_, goal);
  }

  /// `cN` keeps what the other rules gave. To rank by source, `rN` holds the cost above the source's
  /// production.
  void write_chains(const std::set<unsigned>& direct) {
    const bool is_ranked = chains_.ranks_by_source();
    std::set<unsigned> targets;
    CppText tries;
    out_.line("        {{");
    for (const unsigned from : direct) {
      if (chains_.from(from).empty()) continue;
      const std::string source = fmt::format("{}c{}", prefix_, from);
      out_.line("          const {0}Derivation {1} = {2}({0}d{3});", prefix_, source,
                is_ranked ? "" : prefix_ + "cost_part", from);
      for (const Chain& chain : chains_.from(from)) {
        const std::string rank = is_ranked ? fmt::format(", {}r{}", prefix_, chain.to) : "";
        if (is_ranked && targets.insert(chain.to).second)
          out_.line("          {0}Derivation {0}r{1} = {0}d{1};", prefix_, chain.to);
        tries.line("          {0}try_chain({0}d{1}{2}, {3}, {4}, {5});", prefix_, chain.to, rank,
                   is_greedy_ && chain.leaves_class ? "next_tile(" + source + ")" : source, chain.cost,
                   chain.last_production);
      }
    }
    out_.line("{}        }}", tries.text());
  }

  void write_candidates(const std::vector<Candidate>& candidates) {
    std::vector<std::string> open;
    const auto write_line = [&](std::string_view text) {
      out_.line("{:{}}{}", "", 8 + 2 * open.size(), text);
    };
    const auto close_down_to = [&](std::size_t depth) {
      while (open.size() > depth) {
        open.pop_back();
        write_line("}");
      }
    };
    for (const Candidate& next : candidates) {
      close_down_to(std::ranges::mismatch(open, next.tests).in1 - open.begin());
      while (open.size() < next.tests.size()) {
        write_line(fmt::format("if ({}) {{", next.tests[open.size()]));
        open.push_back(next.tests[open.size()]);
      }
      write_line(next.update);
    }
    close_down_to(0);
  }

  Candidate candidate(unsigned number) {
    const mdesc::Production& production = grammar_.productions[number];
    const mdesc::Rule& rule = grammar_.rule_of(production);
    Candidate result;
    std::string cost = fmt::format("{}derivation({}, {})", prefix_, rule.cost, number);
    if (is_greedy_) cost += " + empty_tile";
    mdesc::Path path;
    add_node(production.pattern, path, result.tests, cost);
    for (const mdesc::Guard& guard : production.guards) result.tests.push_back(spelling_.guard_test(guard));
    result.update = fmt::format("{0}try_rule({0}d{1}, {2});", prefix_, rule.nonterminal, cost);
    return result;
  }

  void add_node(const mdesc::Pattern& pattern, mdesc::Path& path, std::vector<std::string>& tests,
                std::string& cost) {
    if (pattern.is_nonterminal()) {
      const std::string below = spelling_.cost_at(path, pattern.nonterminal);
      if (!is_greedy_) {
        cost += " + " + below;
        return;
      }
      tests.push_back(below + " < no_derivation");
      if (!grammar_.nonterminals[pattern.nonterminal].is_class()) cost += " + " + below + " - empty_tile";
      return;
    }
    if (is_greedy_) cost += " - tile_node";
    if (!path.empty()) tests.push_back(spelling_.terminal_test(pattern.terminals, path));
    for (const mdesc::Expression& condition : pattern.conditions)
      tests.push_back(spelling_.guard_test({{path}, condition}));
    for (std::size_t position = 0; position < pattern.kids.size(); ++position) {
      path.push_back(position);
      add_node(pattern.kids[position], path, tests, cost);
      path.pop_back();
    }
  }

  const mdesc::Grammar& grammar_;
  bool is_greedy_;
  DpSpelling& spelling_;
  std::string prefix_;
  CppText& out_;
  ChainRules chains_;
};

/// For an array of `TreeNode`s.
class ForestSpelling : public DpSpelling {
 public:
  explicit ForestSpelling(CppExpressions& guards) : guards_(guards) {}

  std::string prefix() const override { return ""; }
  bool needs_case(ir::Terminal) const override { return true; }

  std::string terminal_test(const std::vector<ir::Terminal>& terminals,
                            const mdesc::Path& path) const override {
    const std::string terminal = node_at(path) + ".terminal";
    const unsigned span = terminals.back() - terminals.front() + 1;
    std::string in_span = fmt::format("{} - {}U < {}U", terminal, terminals.front(), span);
    if (span == terminals.size()) return in_span;
    return fmt::format("{} && is_one_of<{}>({})", in_span, fmt::join(terminals, ", "), terminal);
  }

  std::string cost_at(const mdesc::Path& path, unsigned nonterminal) const override {
    return fmt::format("cost({}, {})", index_at(path), nonterminal);
  }

  std::string guard_test(const mdesc::Guard& guard) override { return guards_.translate(guard); }

 private:
  CppExpressions& guards_;
};

}  // namespace

void write_dp_cases(const mdesc::Grammar& grammar, Ranking ranking, DpSpelling& spelling, CppText& out) {
  DpWriter(grammar, ranking, spelling, out).write();
}

void write_dp_matcher(const mdesc::Grammar& grammar, Ranking ranking, CppExpressions& guards, CppText& out) {
  const std::size_t count = grammar.nonterminals.size();
  out.line("inline void label_by_{}(std::span<const TreeNode> forest, Derivation* all) {{",
           ranking == Ranking::largest_tile ? "munch" : "dp");
  out.line("  const TreeNode* const nodes = forest.data();");
  out.line("  [[maybe_unused]] const auto cost = [all](std::size_t at, unsigned goal) {{");
  out.line("    return cost_part(all[at * {} + goal]);\n  }};", count);
  out.line("  for (std::size_t at = 1; at < forest.size(); ++at) {{");
  out.line("    const TreeNode& node = nodes[at];");
  out.line("    Derivation* const best = all + at * {};", count);
  out.line("    clear_derivations<{}>(best);", count);
  out.line("    switch (node.terminal) {{");
  ForestSpelling spelling(guards);
  write_dp_cases(grammar, ranking, spelling, out);
  out.line("    }}\n  }}\n}}");
}

}  // namespace tessera::generator
