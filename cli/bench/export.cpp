// A terminal of the exported grammar is a group of typed operators that have the same rules, with one outcome
// of their guards. Its rules are those of the normal form, since nested patterns would multiply the outcomes.
#include "cli/bench/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "generator/analysis/labeller.hpp"
#include "generator/normal_form.hpp"

namespace tessera::cli {
namespace {

using generator::FlatRule;
using generator::OperatorGroup;

struct ExportedRule {
  unsigned nonterminal;
  std::string terminal;  ///< Empty for a chain rule.
  std::vector<unsigned> kids;
  unsigned cost;
};

/// iburg's operators have at most two operands.
std::string applied(const std::string& terminal, const std::vector<std::string>& kids) {
  if (kids.size() == 3) return fmt::format("{}({},PAIR({},{}))", terminal, kids[0], kids[1], kids[2]);
  return kids.empty() ? terminal : fmt::format("{}({})", terminal, fmt::join(kids, ","));
}

class Exporter {
 public:
  explicit Exporter(const mdesc::Grammar& grammar) : grammar_(grammar) {
    const std::optional<generator::NormalForm> form = generator::normalise(grammar_);
    if (!form) throw InputError("an operator of this description has too many guards to export");
    groups_ = form->groups;
    for (const OperatorGroup& group : groups_) {
      for (const ir::Terminal terminal : group.terminals) group_of_[terminal] = &group;
    }
  }

  Export run(const Workload& workload) {
    std::string trees;
    for (const FunctionTrees& function : workload.functions) {
      trees += fmt::format("# {:?}\n", function.name);
      for (const RootGoal root : function.roots)
        trees +=
            fmt::format("{} {}\n", nonterminal_name(root.nonterminal), tree_text(function.nodes, root.node));
    }
    // Operators that these programs lack still get their rules, for the case that no guard holds.
    for (const OperatorGroup& group : groups_) terminal_name(group, 0);
    return {grammar_text(), trees};
  }

 private:
  /// The prefix keeps the names apart from terminals and from the words that C reserves.
  std::string nonterminal_name(unsigned id) const {
    return id < grammar_.nonterminals.size() ? "n_" + grammar_.nonterminals[id].name
                                             : fmt::format("part{}", id);
  }

  const std::string& terminal_name(const OperatorGroup& group, std::uint64_t outcome) {
    std::string& name = terminals_[{&group, outcome}];
    if (!name.empty()) return name;
    name = "T_" + generator::terminals_text(group.terminals, grammar_);
    std::erase_if(name, [](char c) { return c == '{' || c == '}'; });
    std::ranges::replace_if(
        name, [](char c) { return c == '.' || c == ','; }, '_');
    // Two groups of conversions can have the same sets of types.
    return name += fmt::format("_{}", terminals_.size());
  }

  std::string tree_text(const generator::Nodes& nodes, std::uint32_t at) {
    const OperatorGroup& group = *group_of_.at(nodes[at].terminal);
    std::uint64_t outcome = 0;
    for (std::size_t bit = 0; bit < group.tests.size(); ++bit) {
      if (generator::holds(group.tests[bit], nodes, at, grammar_)) outcome |= std::uint64_t{1} << bit;
    }
    std::vector<std::string> kids;
    for (unsigned position = 0; position < group.operand_count; ++position)
      kids.push_back(tree_text(nodes, nodes[at].kids[position]));
    return applied(terminal_name(group, outcome), kids);
  }

  /// Without the rules that need a nonterminal which has no rules, or give one which no rule needs.
  std::vector<ExportedRule> useful_rules() const {
    std::vector<ExportedRule> rules;
    for (const auto& [key, name] : terminals_) {
      for (const FlatRule& rule : key.first->rules) {
        if ((rule.needed_tests & ~key.second) == 0)
          rules.push_back({rule.nonterminal, name, rule.kids, rule.cost});
      }
    }
    for (const mdesc::Production& production : grammar_.productions) {
      const mdesc::Rule& rule = grammar_.rule_of(production);
      if (production.pattern.is_nonterminal())
        rules.push_back({rule.nonterminal, "", {production.pattern.nonterminal}, rule.cost});
    }

    for (std::size_t erased = 1; erased > 0;) {
      std::set<unsigned> given;
      std::set<unsigned> needed;
      for (const ExportedRule& rule : rules) {
        given.insert(rule.nonterminal);
        needed.insert(rule.kids.begin(), rule.kids.end());
      }
      erased = std::erase_if(rules, [&](const ExportedRule& rule) {
        return (rule.nonterminal >= grammar_.nonterminals.size() && !needed.contains(rule.nonterminal)) ||
               std::ranges::any_of(rule.kids, [&](unsigned kid) { return !given.contains(kid); });
      });
    }
    return rules;
  }

  std::string grammar_text() const {
    std::set<std::string> terminals;
    std::string rules;
    unsigned number = 0;
    for (const ExportedRule& rule : useful_rules()) {
      std::vector<std::string> kids(rule.kids.size());
      std::ranges::transform(rule.kids, kids.begin(), std::bind_front(&Exporter::nonterminal_name, this));
      if (!rule.terminal.empty()) terminals.insert(rule.terminal);
      if (kids.size() == 3) terminals.insert("PAIR");
      rules +=
          fmt::format("{}: {} = {} ({});\n", nonterminal_name(rule.nonterminal),
                      rule.terminal.empty() ? kids[0] : applied(rule.terminal, kids), ++number, rule.cost);
    }

    std::string text = fmt::format("%start {}\n", nonterminal_name(0));
    number = 0;
    for (const std::string& terminal : terminals) text += fmt::format("%term {}={}\n", terminal, ++number);
    return text + "%%\n" + rules + "%%\n";
  }

  const mdesc::Grammar& grammar_;
  std::vector<OperatorGroup> groups_;
  std::map<ir::Terminal, const OperatorGroup*> group_of_;
  std::map<std::pair<const OperatorGroup*, std::uint64_t>, std::string> terminals_;
};

}  // namespace

Export export_work(const DescribedTarget& described, const Workload& workload) {
  return Exporter(described.grammar()).run(workload);
}

}  // namespace tessera::cli
