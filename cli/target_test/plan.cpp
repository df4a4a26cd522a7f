// For each production, random trees that it wins are kept for as long as their covers show something new.
#include "cli/target_test/plan.hpp"

#include <algorithm>
#include <set>

#include "cli/target_test/rows.hpp"
#include "cli/target_test/tree_maker.hpp"
#include "codegen/lower/splitting.hpp"
#include "codegen/select/coverage.hpp"
#include "generator/analysis/labeller.hpp"

namespace tessera::cli::target_test {
namespace {

using ir::Op;
using ir::Type;

/// How many trees in a row may bring nothing.
constexpr unsigned patience = 60;
constexpr unsigned least_case_count = 8;
/// A branch's encoding changes at one exact distance, which only many tries hit.
constexpr unsigned branch_case_count = 160;
constexpr unsigned cases_per_operator = 2;

/// Something about a cover that a rule could be wrong about.
struct Feature {
  enum Kind { types, constant, nesting } kind;
  unsigned subject;
  unsigned detail;
  std::int64_t value;

  auto operator<=>(const Feature&) const = default;  // NOLINT(modernize-use-nullptr): the 0 is implicit.
};

class Planner {
 public:
  Planner(const DescribedTarget& described, std::uint64_t seed)
      : grammar_(described.grammar()),
        target_(described.target()),
        random_(seed),
        maker_(described, random_) {
    for (const codegen::RegisterClass& home : target_.classes) {
      rotation_count_ = std::max<unsigned>(rotation_count_, home.order.size());
    }
  }

  Plan run() {
    Plan plan{
        bare(maker_.input(grammar_.pointer)), {}, bare(maker_.plain({Op::trap, Type::none, Type::none}))};
    for (unsigned number = 0; number < grammar_.productions.size(); ++number) add_production(number);
    random_.shuffle(cases_);
    add_operators();
    plan.cases = std::move(cases_);
    return plan;
  }

 private:
  Case bare(Term tree) {
    Case test{std::move(tree)};
    number_inputs(test);
    add_rows(test, target_, random_);
    return test;
  }

  void add_production(unsigned number) {
    const mdesc::Production& production = grammar_.productions[number];
    const std::uint64_t order_seed = random_.bits();
    for (unsigned count = 0, misses = 0; misses < patience; ++misses) {
      std::optional<Term> tree = maker_.containing(production);
      if (!tree || tree->is(Op::ret) || tree->is(Op::trap) || tree->is(Op::tail_call)) continue;
      const bool is_transfer = (tree->is(Op::jump) || tree->is(Op::branch)) &&
                               grammar_.rule_of(production).nonterminal == codegen::statement_nonterminal;
      Case test{std::move(*tree), production.rule, order_seed, count};
      number_inputs(test);
      if (!is_won(test.tree, number)) continue;

      const bool is_new =
          !std::ranges::all_of(features_, [&](const Feature& it) { return seen_.contains(it); });
      if (!is_new && count >= (is_transfer ? branch_case_count : rotation_count_)) continue;
      if (!add(std::move(test), is_transfer)) continue;
      seen_.insert(features_.begin(), features_.end());
      ++count;
      misses = 0;
    }
  }

  /// What no pattern names: the operators that fall back on others, and the calling convention's own.
  void add_operators() {
    for (ir::Terminal terminal = 0; terminal < ir::terminal_count; ++terminal) {
      const ir::TypedOperator typed = ir::split(terminal);
      const bool is_plain =
          (info(typed.op).properties & (ir::ir_only | ir::tree_only | ir::terminator | ir::optional)) == 0;
      if (!is_plain || !maker_.exists(typed) || info(typed.op).operand_count == 0) continue;
      for (unsigned count = 0; count < cases_per_operator; ++count) add_unlabelled(maker_.plain(typed));
      if (codegen::is_shift(typed.op) && is_split(target_, typed.type)) add_constant_shifts(typed);
    }
    const Term callee{{Op::symbol, grammar_.pointer, Type::none}};
    for (const Type type : ir::value_types) {
      if (!target_.holds(type) && !is_split(target_, type)) continue;
      for (unsigned count = 0; count < least_case_count; ++count) {
        add_unlabelled({{Op::call, Type::none, Type::none}, 0, {callee, maker_.input(type)}});
      }
    }
  }

  void add_constant_shifts(ir::TypedOperator typed) {
    for (const std::int64_t count : {0, 1, 31, 32, 33, 63})
      add_unlabelled({typed, 0, {maker_.input(typed.type), {{Op::constant, typed.type, Type::none}, count}}});
  }

  void add_unlabelled(Term tree) {
    Case test{std::move(tree), std::nullopt, random_.bits()};
    number_inputs(test);
    add(std::move(test), false);
  }

  /// Numbers them from 0, and now and then makes two of them one.
  void number_inputs(Case& test) {
    std::map<std::int64_t, std::int64_t> numbers;
    const bool shares = test.rule && random_.one_in(8);
    for_each_term(test.tree, [&](Term& term) {
      if (!term.is(Op::reg)) return;
      const auto twin =
          shares ? std::ranges::find(test.inputs, term.type(), &Variable::type) : test.inputs.end();
      const auto [entry, is_new] = numbers.emplace(term.value, twin - test.inputs.begin());
      if (is_new && twin == test.inputs.end()) test.inputs.push_back({term.type()});
      term.value = entry->second;
    });
  }

  /// Chooses the tree's surroundings.
  bool add(Case test, bool is_transfer) {
    // The cycle is 5 long so that it does not keep step with the rotation.
    constexpr std::array pressures{Pressure::none, Pressure::crowded, Pressure::none, Pressure::spilled,
                                   Pressure::none};
    if (!is_transfer || test.rotation < rotation_count_)
      test.pressure = pressures[test.rotation % pressures.size()];
    for (Variable& input : test.inputs) {
      input.stays_live = test.pressure == Pressure::spilled || test.tree.is(Op::copy) || random_.one_in(2);
    }
    test.frame_padding = random_.pick(std::array{0, 0, 0, 96, 5000});
    if (is_integer(test.tree.type()) && bit_width(test.tree.type()) < bit_width(grammar_.pointer) &&
        random_.one_in(2)) {
      test.widening = random_.one_in(2) ? Op::sext : Op::zext;
    }
    test.branches_backward = random_.one_in(2);
    if (is_transfer) pad_code(test);
    if (!add_rows(test, target_, random_)) return false;
    cases_.push_back(std::move(test));
    return true;
  }

  void pad_code(Case& test) {
    constexpr std::array far_counts{40, 80, 200, 400, 800, 1600};
    const unsigned far = test.rotation - rotation_count_;
    test.code_padding.resize(far < far_counts.size() ? far_counts[far] : random_.below(24));
    for (Type& type : test.code_padding) {
      type = random_.pick(std::array{Type::i8, Type::i16, Type::i32});
      if (!target_.holds(type)) type = grammar_.pointer;
    }
  }

  bool is_won(const Term& tree, unsigned production) {
    nodes_.assign(1, {});
    const std::uint32_t root = flatten(tree);
    labeller_.label(nodes_);
    features_.clear();
    const unsigned goal = tree.type() == Type::none ? codegen::statement_nonterminal
                                                    : target_.class_of(tree.type()).nonterminal;
    if (!labeller_.best({root, goal}).exists()) return false;
    add_features({root, goal}, {});
    return std::ranges::any_of(features_, [&](const Feature& feature) {
      return feature.kind == Feature::types && feature.subject == production;
    });
  }

  std::uint32_t flatten(const Term& term) {
    ir::TreeNode node{.terminal = term.typed.terminal(), .type = term.type(), .value = term.value};
    if (term.is(Op::reg) && target_.class_of(term.type()).storage == codegen::Storage::stack) {
      const Term slot{{Op::slot, grammar_.pointer, Type::none}, area_size + term.value};
      return flatten({{Op::load, term.type(), Type::none}, 0, {slot}});
    }
    for (std::size_t position = 0; position < term.kids.size(); ++position) {
      node.kids[position] = flatten(term.kids[position]);
    }
    nodes_.push_back(node);
    return nodes_.size() - 1;
  }

  /// `users` are the rules above it in the same instruction.
  void add_features(generator::Goal goal, std::vector<unsigned> users) {
    const unsigned number = labeller_.best(goal).production;
    const mdesc::Production& production = grammar_.productions[number];
    const mdesc::Rule& rule = grammar_.rule_of(production);
    if (grammar_.nonterminals[goal.nonterminal].is_class()) users.clear();
    for (const unsigned user : users) features_.push_back({Feature::nesting, user, production.rule, 0});
    users.push_back(production.rule);

    const ir::TreeNode& root = nodes_[goal.node];
    const std::vector<generator::Goal> goals = labeller_.goals_of(production.pattern, goal.node);
    std::uint64_t types = index(root.type);
    for (const generator::Goal inner : goals) types = types * ir::type_count + index(nodes_[inner.node].type);
    const unsigned terminal = production.pattern.is_nonterminal() ? 0 : root.terminal;
    features_.push_back({Feature::types, number, terminal, static_cast<std::int64_t>(types)});

    for (std::size_t operand = 0; operand < rule.operands.size(); ++operand) {
      if (rule.operands[operand].kind != mdesc::Operand::Kind::constant) continue;
      const ir::TreeNode& leaf =
          nodes_[generator::follow(nodes_, goal.node, production.operand_paths[operand])];
      features_.push_back({Feature::constant, production.rule, leaf.terminal, leaf.value});
    }
    for (const generator::Goal inner : goals) add_features(inner, users);
  }

  const mdesc::Grammar& grammar_;
  const Target& target_;
  Random random_;
  TreeMaker maker_;
  generator::Labeller labeller_{grammar_};
  /// Enough cases to put each register in each position.
  unsigned rotation_count_ = least_case_count;
  std::vector<ir::TreeNode> nodes_;
  std::vector<Feature> features_;
  std::set<Feature> seen_;
  std::vector<Case> cases_;
};

}  // namespace

Plan make_plan(const DescribedTarget& described, std::uint64_t seed) {
  return Planner(described, seed).run();
}

bool is_written(const mdesc::Production& production) {
  const std::vector<ir::Terminal>& terminals = production.pattern.terminals;
  return terminals.empty() || terminals[0] >= ir::terminal_count || ir::split(terminals[0]).op != Op::reg;
}

}  // namespace tessera::cli::target_test
