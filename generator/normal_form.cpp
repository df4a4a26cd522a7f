#include "generator/normal_form.hpp"

#include <algorithm>
#include <map>

namespace tessera::generator {
namespace {

using mdesc::Guard;

/// A flat rule before the terminals are grouped.
struct Draft {
  FlatRule rule;
  std::vector<ir::Terminal> terminals;
  std::vector<Guard> tests;
};

class Flattener {
 public:
  explicit Flattener(const mdesc::Grammar& grammar) : nonterminal_count_(grammar.nonterminals.size()) {
    for (unsigned number = 0; number < grammar.productions.size(); ++number) {
      const mdesc::Production& production = grammar.productions[number];
      if (production.pattern.is_nonterminal()) continue;
      Draft draft = flatten(production.pattern);
      draft.rule.nonterminal = grammar.rule_of(production).nonterminal;
      draft.rule.cost = grammar.rule_of(production).cost;
      draft.rule.production = number;
      draft.tests.insert(draft.tests.end(), production.guards.begin(), production.guards.end());
      drafts_.push_back(std::move(draft));
    }
  }

  const std::vector<Draft>& drafts() const { return drafts_; }
  unsigned nonterminal_count() const { return nonterminal_count_; }

 private:
  Draft flatten(const mdesc::Pattern& pattern) {
    Draft draft{{}, pattern.terminals, {}};
    for (const mdesc::Pattern& kid : pattern.kids) draft.rule.kids.push_back(nonterminal_of(kid));
    for (const mdesc::Expression& condition : pattern.conditions)
      draft.tests.push_back({{mdesc::Path()}, condition});
    return draft;
  }

  unsigned nonterminal_of(const mdesc::Pattern& pattern) {
    if (pattern.is_nonterminal()) return pattern.nonterminal;
    Draft draft = flatten(pattern);
    std::vector<std::size_t>& candidates = helpers_[{draft.terminals, draft.rule.kids}];
    for (const std::size_t candidate : candidates) {
      if (drafts_[candidate].tests == draft.tests) return drafts_[candidate].rule.nonterminal;
    }
    draft.rule.nonterminal = nonterminal_count_;
    candidates.push_back(drafts_.size());
    drafts_.push_back(std::move(draft));
    return nonterminal_count_++;
  }

  unsigned nonterminal_count_;
  std::vector<Draft> drafts_;
  std::map<std::pair<std::vector<ir::Terminal>, std::vector<unsigned>>, std::vector<std::size_t>> helpers_;
};

}  // namespace

std::optional<NormalForm> normalise(const mdesc::Grammar& grammar) {
  const Flattener flattener(grammar);
  std::map<ir::Terminal, std::vector<unsigned>> drafts_by_terminal;
  for (unsigned number = 0; number < flattener.drafts().size(); ++number) {
    for (const ir::Terminal terminal : flattener.drafts()[number].terminals)
      drafts_by_terminal[terminal].push_back(number);
  }
  std::map<std::vector<unsigned>, std::vector<ir::Terminal>> terminals_by_drafts;
  for (const auto& [terminal, drafts] : drafts_by_terminal) terminals_by_drafts[drafts].push_back(terminal);

  NormalForm form{flattener.nonterminal_count(), {}};
  for (const auto& [drafts, terminals] : terminals_by_drafts) {
    OperatorGroup& group = form.groups.emplace_back();
    group.terminals = terminals;
    for (const unsigned number : drafts) {
      const Draft& draft = flattener.drafts()[number];
      FlatRule& rule = group.rules.emplace_back(draft.rule);
      group.operand_count = rule.kids.size();
      for (const Guard& test : draft.tests) {
        const std::size_t bit = std::ranges::find(group.tests, test) - group.tests.begin();
        if (bit == 64) return std::nullopt;
        if (bit == group.tests.size()) group.tests.push_back(test);
        rule.needed_tests |= std::uint64_t{1} << bit;
      }
    }
  }
  return form;
}

}  // namespace tessera::generator
