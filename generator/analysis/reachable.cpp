#include "generator/analysis/reachable.hpp"

#include <algorithm>
#include <random>

#include "generator/leaf_classes.hpp"

namespace tessera::generator {
namespace {

using ir::Type;

constexpr std::size_t node_weight = 100;

constexpr std::uint32_t bit_of(Sort sort) {
  return 1U << sort;
}

constexpr std::uint32_t value_sorts = (bit_of(any_sort + 1) - 1) & ~bit_of(index(Type::none));

std::uint32_t sorts_of(Type type) {
  if (type == Type::none) return bit_of(comparison_sort);
  return bit_of(index(type)) | bit_of(any_sort) | (type == Type::i32 ? bit_of(comparison_sort) : 0);
}

unsigned view_of(const OperatorTable* table, unsigned position, const Step& tree) {
  return table == nullptr ? 0 : table->view_of_state[position][tree.transition.state];
}

}  // namespace

Reachable::Reachable(const mdesc::Grammar& grammar, const Automaton& automaton,
                     std::span<const ir::Terminal> terminals, Scope scope)
    : grammar_(grammar), automaton_(automaton) {
  for (const ir::Terminal terminal : terminals) shapes_.emplace(terminal, shape_of(terminal, scope));

  for (bool has_grown = true; std::exchange(has_grown, false);) {
    steps_.clear();
    for (const auto& [terminal, shape] : shapes_) add_steps(shape);
    for (const Step& step : steps_) {
      if (scope == Scope::certain && !is_covered(step)) continue;
      const auto [entry, is_new] = numbers_.try_emplace({step.sort, step.transition.state}, smallest_.size());
      if (is_new) smallest_.push_back(step);
      has_grown |= is_new || step.size < smallest_[entry->second].size;
      if (step.size < smallest_[entry->second].size) smallest_[entry->second] = step;
    }
  }
  std::ranges::stable_sort(steps_, {}, &Step::size);
}

Reachable::Shape Reachable::shape_of(ir::Terminal terminal, Scope scope) const {
  Shape shape{nullptr, terminal, any_sort, {}, {}};
  for (const OperatorTable& table : automaton_.tables) {
    if (std::ranges::binary_search(table.group.terminals, terminal)) shape.table = &table;
  }
  if (terminal >= grammar_.first_own_terminal()) {
    shape.operand_sorts.assign(grammar_.operators[terminal - grammar_.first_own_terminal()].operand_count,
                               value_sorts);
  } else {
    const ir::TypedOperator typed = ir::split(terminal);
    shape.sort = is_comparison(typed.op) ? comparison_sort : index(typed.result());
    for (unsigned position = 0; position < info(typed.op).operand_count; ++position)
      shape.operand_sorts.push_back(sorts_of(typed.operand(position, grammar_.pointer)));
  }
  find_outcomes(shape, scope);
  return shape;
}

void Reachable::find_outcomes(Shape& shape, Scope scope) const {
  if (shape.table == nullptr || shape.table->group.tests.empty()) {
    shape.outcomes[0];
    return;
  }
  if (!shape.operand_sorts.empty()) {
    for (const std::uint64_t outcome : shape.table->outcomes) {
      if (outcome == 0 || scope == Scope::possible) shape.outcomes[outcome];
    }
    return;
  }

  const std::vector<mdesc::Guard>& tests = shape.table->group.tests;
  const Type type = shape.sort == any_sort ? Type::i64 : ir::split(shape.terminal).type;
  const unsigned bits = is_integer(type) ? bit_width(type) : 64;
  for (const std::int64_t value : leaf_samples(tests, grammar_, bits))
    shape.outcomes[leaf_class(value, tests, grammar_)].push_back(value);
  if (scope == Scope::certain) return;
  for (const std::uint64_t outcome : leaf_classes(tests, grammar_, bits).value_or(shape.table->outcomes)) {
    if (std::ranges::binary_search(shape.table->outcomes, outcome)) shape.outcomes[outcome];
  }
}

std::map<unsigned, unsigned> Reachable::smallest_by_view(const Shape& shape, unsigned position) const {
  if (position >= shape.operand_sorts.size()) return {{0, 0}};
  std::map<unsigned, unsigned> found;
  for (unsigned number = 0; number < smallest_.size(); ++number) {
    const Step& tree = smallest_[number];
    if ((shape.operand_sorts[position] & bit_of(tree.sort)) == 0) continue;
    unsigned& best = found.try_emplace(view_of(shape.table, position, tree), number).first->second;
    if (tree.size < smallest_[best].size) best = number;
  }
  return found;
}

void Reachable::add_steps(const Shape& shape) {
  const bool is_register = shape.sort != any_sort && ir::split(shape.terminal).op == ir::Op::reg;
  const auto seconds = smallest_by_view(shape, 1);
  const auto thirds = smallest_by_view(shape, 2);
  const auto add = [&](std::array<unsigned, 3> views, std::array<unsigned, 3> kids) {
    Step step{
        shape.table, shape.terminal, shape.sort, kids, 0, {}, is_register ? node_weight - 1 : node_weight};
    for (std::size_t position = 0; position < shape.operand_sorts.size(); ++position)
      step.size += smallest_[kids[position]].size;
    for (const auto& [outcome, values] : shape.outcomes) {
      step.outcome = outcome;
      if (shape.table != nullptr) step.transition = shape.table->transition(views, outcome);
      steps_.push_back(step);
    }
  };
  for (const auto& [first_view, first] : smallest_by_view(shape, 0)) {
    for (const auto& [second_view, second] : seconds) {
      for (const auto& [third_view, third] : thirds)
        add({first_view, second_view, third_view}, {first, second, third});
    }
  }
}

std::optional<unsigned> Reachable::result_of(const Step& step) const {
  const auto found = numbers_.find({step.sort, step.transition.state});
  if (found == numbers_.end()) return std::nullopt;
  return found->second;
}

std::vector<unsigned> Reachable::stand_ins(const Step& step, unsigned position) const {
  const std::uint32_t sorts = shapes_.at(step.terminal).operand_sorts[position];
  const unsigned view = view_of(step.table, position, smallest_[step.kids[position]]);
  std::vector<unsigned> found;
  for (unsigned number = 0; number < smallest_.size(); ++number) {
    const Step& tree = smallest_[number];
    if ((sorts & bit_of(tree.sort)) != 0 && view_of(step.table, position, tree) == view)
      found.push_back(number);
  }
  return found;
}

std::vector<unsigned> Reachable::goals_of(Sort sort) const {
  if (!grammar_.is_machine || sort == index(Type::none)) return {0};
  const Type type = sort == comparison_sort ? Type::i32 : static_cast<Type>(sort);
  std::vector<unsigned> goals;
  for (unsigned id = 0; id < grammar_.nonterminals.size(); ++id) {
    const mdesc::Nonterminal& goal = grammar_.nonterminals[id];
    if (sort == any_sort ? goal.kind != mdesc::Nonterminal::Kind::operand
                         : std::ranges::count(goal.types, type) > 0)
      goals.push_back(id);
  }
  return goals;
}

bool Reachable::is_covered(const Step& step) const {
  return std::ranges::any_of(goals_of(step.sort),
                             [&](unsigned goal) { return choice(step, goal) != no_production; });
}

Nodes Reachable::tree_of(const Step& step, unsigned variant) const {
  Nodes nodes(1);
  add_nodes(step, variant, nodes);
  return nodes;
}

std::uint32_t Reachable::add_nodes(const Step& step, unsigned variant, Nodes& nodes) const {
  const Shape& shape = shapes_.at(step.terminal);
  ir::TreeNode node{.terminal = step.terminal};
  for (std::size_t position = 0; position < shape.operand_sorts.size(); ++position)
    node.kids[position] = add_nodes(smallest_[step.kids[position]], variant, nodes);

  const std::vector<std::int64_t>& values = shape.outcomes.at(step.outcome);
  const std::size_t distinct = variant == 0 ? 0 : nodes.size() - 1;
  const std::size_t drawn = variant < 2 ? distinct : std::mt19937(variant * 1000 + distinct)();
  if (!values.empty()) {
    node.value = values[drawn % values.size()];
  } else if (shape.operand_sorts.empty() && (grammar_.is_machine || variant > 1)) {
    node.value = drawn % 100;
  }
  nodes.push_back(node);
  return nodes.size() - 1;
}

}  // namespace tessera::generator
