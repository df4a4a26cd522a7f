#include "generator/states.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "generator/chains.hpp"
#include "generator/leaf_classes.hpp"

namespace tessera::generator {
namespace {

constexpr unsigned infinite = 1U << 29;
constexpr unsigned inner_test_limit = 10;
/// A generated transition has 15 bits for it.
constexpr std::size_t choices_limit = 0x7FFF;
constexpr std::size_t transition_limit = 500'000;
/// In steps of about a nanosecond, so that no grammar takes long to fail.
constexpr std::uint64_t work_limit = 4'000'000'000;

using Costs = std::vector<unsigned>;
using Views = std::array<unsigned, 3>;

/// Gives each distinct vector a number.
class Numbering {
 public:
  unsigned number_of(const std::vector<unsigned>& item) {
    const auto [entry, is_new] = numbers_.try_emplace(item, items_.size());
    if (is_new) items_.push_back(item);
    return entry->second;
  }
  const std::vector<std::vector<unsigned>>& items() const { return items_; }
  unsigned size() const { return items_.size(); }

 private:
  std::map<std::vector<unsigned>, unsigned> numbers_;
  std::vector<std::vector<unsigned>> items_;
};

void subtract_least(Costs& costs) {
  const unsigned least = *std::ranges::min_element(costs);
  for (unsigned& cost : costs) {
    if (cost != infinite) cost -= least;
  }
}

std::optional<std::vector<std::uint64_t>> outcomes_of(const OperatorGroup& group,
                                                      const mdesc::Grammar& grammar) {
  if (group.operand_count == 0) return leaf_classes(group.tests, grammar);
  if (group.tests.size() > inner_test_limit) return std::nullopt;
  std::vector<std::uint64_t> masks(std::size_t{1} << group.tests.size());
  std::iota(masks.begin(), masks.end(), 0);
  return masks;
}

class AutomatonBuilder {
 public:
  AutomatonBuilder(const mdesc::Grammar& grammar, unsigned nonterminal_count)
      : own_count_(grammar.nonterminals.size()), nonterminal_count_(nonterminal_count), chains_(grammar) {
    states_.number_of(Costs(nonterminal_count_, infinite));
    choices_.number_of(std::vector<unsigned>(own_count_, no_production));
  }

  void add(OperatorTable table) { operators_.push_back({std::move(table), {}, {}}); }

  std::optional<Automaton> close() {
    for (unsigned known = 0; known < states_.size();) {
      known = states_.size();
      for (Operator& op : operators_) {
        if (!view_new_states(op) || !fill_table(op)) return std::nullopt;
      }
    }
    Automaton automaton{states_.size(), choices_.items(), {}};
    for (Operator& op : operators_) automaton.tables.push_back(std::move(op.table));
    return automaton;
  }

 private:
  struct Operator {
    OperatorTable table;
    std::array<Numbering, 3> views;
    std::map<Views, std::vector<Transition>> known;
  };

  /// Counts the making and numbering of one vector of costs.
  bool afford_vector(const Operator& op, bool is_kept) {
    work_ += 100 + 2 * op.table.group.rules.size() + std::uint64_t{nonterminal_count_} * (is_kept ? 80 : 8);
    return work_ <= work_limit;
  }

  bool view_new_states(Operator& op) {
    for (unsigned position = 0; position < 3; ++position) {
      std::vector<unsigned>& view_of_state = op.table.view_of_state[position];
      while (view_of_state.size() < states_.size()) {
        const Costs& state = states_.items()[view_of_state.size()];
        Costs seen(nonterminal_count_, infinite);
        for (const FlatRule& rule : op.table.group.rules) {
          if (position < rule.kids.size()) seen[rule.kids[position]] = state[rule.kids[position]];
        }
        subtract_least(seen);
        const unsigned known = op.views[position].size();
        view_of_state.push_back(op.views[position].number_of(seen));
        if (!afford_vector(op, view_of_state.back() == known)) return false;
      }
      op.table.view_counts[position] = op.views[position].size();
    }
    return true;
  }

  bool fill_table(Operator& op) {
    OperatorTable& table = op.table;
    const Views counts = table.view_counts;
    const std::size_t combinations = std::size_t{counts[0]} * counts[1] * counts[2];
    if (combinations > transition_limit) return false;
    if (combinations == op.known.size()) return true;

    work_ += combinations * (100 + table.outcomes.size());
    table.transitions.clear();
    for (unsigned number = 0; number < combinations; ++number) {
      const Views views{number / counts[2] / counts[1], number / counts[2] % counts[1], number % counts[2]};
      const auto [entry, is_new] = op.known.try_emplace(views);
      if (is_new) {
        for (const std::uint64_t outcome : table.outcomes) {
          const unsigned known = states_.size() + choices_.size();
          entry->second.push_back(match(op, views, outcome));
          if (!afford_vector(op, states_.size() + choices_.size() > known)) return false;
        }
        transition_count_ += table.outcomes.size();
        if (states_.size() > state_limit || choices_.size() > choices_limit ||
            transition_count_ > transition_limit) {
          return false;
        }
      }
      table.transitions.insert(table.transitions.end(), entry->second.begin(), entry->second.end());
    }
    return true;
  }

  Transition match(const Operator& op, Views views, std::uint64_t outcome) {
    Costs costs(nonterminal_count_, infinite);
    std::vector<unsigned> choices(own_count_, no_production);
    for (const FlatRule& rule : op.table.group.rules) {
      if ((rule.needed_tests & ~outcome) != 0) continue;
      unsigned cost = rule.cost;
      for (unsigned position = 0; position < rule.kids.size(); ++position) {
        cost += op.views[position].items()[views[position]][rule.kids[position]];
      }
      if (cost >= costs[rule.nonterminal]) continue;
      costs[rule.nonterminal] = cost;
      if (rule.production) choices[rule.nonterminal] = *rule.production;
    }

    std::vector<Best> own(own_count_);
    for (unsigned goal = 0; goal < own_count_; ++goal) {
      if (costs[goal] != infinite) own[goal] = {costs[goal], choices[goal]};
    }
    work_ += 2 * chains_.apply(own, op.table.group.operand_count == 0);
    for (unsigned goal = 0; goal < own_count_; ++goal) {
      costs[goal] = std::min<std::uint64_t>(own[goal].cost, infinite);
      choices[goal] = own[goal].production;
    }
    subtract_least(costs);
    // The sum of such costs could pass for infinite.
    if (std::ranges::any_of(costs, [](unsigned cost) { return cost > infinite / 8 && cost != infinite; }))
      work_ = work_limit;
    return {states_.number_of(costs), choices_.number_of(choices)};
  }

  unsigned own_count_;
  unsigned nonterminal_count_;
  ChainRules chains_;
  Numbering states_;
  Numbering choices_;
  std::vector<Operator> operators_;
  std::size_t transition_count_ = 0;
  std::uint64_t work_ = 0;
};

/// Merges the states that no operator tells apart.
void merge_states(Automaton& automaton) {
  Numbering distinct;
  std::vector<unsigned> merged;
  for (unsigned state = 0; state < automaton.state_count; ++state) {
    std::vector<unsigned> views;
    for (const OperatorTable& table : automaton.tables) {
      for (const std::vector<unsigned>& view_of_state : table.view_of_state)
        views.push_back(view_of_state[state]);
    }
    merged.push_back(distinct.number_of(views));
  }

  automaton.state_count = distinct.size();
  std::size_t column = 0;
  for (OperatorTable& table : automaton.tables) {
    for (Transition& transition : table.transitions) transition.state = merged[transition.state];
    for (std::vector<unsigned>& view_of_state : table.view_of_state) {
      view_of_state.clear();
      for (const std::vector<unsigned>& views : distinct.items()) view_of_state.push_back(views[column]);
      ++column;
    }
  }
}

}  // namespace

std::optional<Automaton> build_automaton(const mdesc::Grammar& grammar) {
  std::optional<NormalForm> form = normalise(grammar);
  if (!form) return std::nullopt;

  AutomatonBuilder builder(grammar, form->nonterminal_count);
  for (OperatorGroup& group : form->groups) {
    auto outcomes = outcomes_of(group, grammar);
    if (!outcomes) return std::nullopt;
    builder.add({std::move(group), std::move(*outcomes)});
  }
  std::optional<Automaton> automaton = builder.close();
  if (automaton) merge_states(*automaton);
  return automaton;
}

}  // namespace tessera::generator
