// Runs the matcher's automaton on all well-typed trees at once.
//
// Trees of one sort that end in one state are alike to every user, so a smallest one stands for them all. A
// step is one operator on such trees, with one outcome of its tests: whatever the matcher can do, it does in
// a step.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "generator/analysis/tree_text.hpp"
#include "generator/states.hpp"

namespace tessera::generator {

/// What a tree may stand for: a value of some type, a comparison, a statement, or anything at all.
using Sort = unsigned;
inline constexpr Sort comparison_sort = ir::type_count;
inline constexpr Sort any_sort = comparison_sort + 1;

struct Step {
  const OperatorTable* table;  ///< Null if no rule has the operator.
  ir::Terminal terminal;
  Sort sort;
  std::array<unsigned, 3> kids;  ///< In `Reachable::smallest`.
  std::uint64_t outcome;
  Transition transition;
  std::size_t size;  ///< Its nodes, weighed so that registers are the plainest leaves.
};

class Reachable {
 public:
  enum class Scope {
    certain,   ///< Guards on several nodes fail, and leaves have values that were really found.
    possible,  ///< A superset of what can happen.
  };

  /// Trees are made of `terminals`. With `Scope::certain`, one that has no cover is no operand.
  Reachable(const mdesc::Grammar& grammar, const Automaton& automaton,
            std::span<const ir::Terminal> terminals, Scope scope);

  /// For each sort and state that some tree has, the last step of a smallest one.
  const std::vector<Step>& smallest() const { return smallest_; }
  const std::vector<Step>& steps() const { return steps_; }

  /// The tree of `smallest()` with the sort and the state that the step leads to.
  std::optional<unsigned> result_of(const Step& step) const;
  /// The trees of `smallest()` that give the step's transition when they take the place of one operand.
  std::vector<unsigned> stand_ins(const Step& step, unsigned position) const;
  /// The nonterminals that such a tree must be when it stands alone.
  std::vector<unsigned> goals_of(Sort sort) const;
  unsigned choice(const Step& step, unsigned nonterminal) const {
    return automaton_.choices[step.transition.choices][nonterminal];
  }
  bool is_covered(const Step& step) const;

  /// The root is the last node. Variant 0 has equal leaves where it can, 1 has distinct ones, and the others
  /// have values drawn at random.
  Nodes tree_of(const Step& step, unsigned variant) const;

 private:
  struct Shape {
    const OperatorTable* table;
    ir::Terminal terminal;
    Sort sort;
    std::vector<std::uint32_t> operand_sorts;  ///< A bit for each sort that may stand there.
    /// The outcomes to try, each with the values of a leaf that give it.
    std::map<std::uint64_t, std::vector<std::int64_t>> outcomes;
  };

  Shape shape_of(ir::Terminal terminal, Scope scope) const;
  void find_outcomes(Shape& shape, Scope scope) const;
  std::map<unsigned, unsigned> smallest_by_view(const Shape& shape, unsigned position) const;
  void add_steps(const Shape& shape);
  std::uint32_t add_nodes(const Step& step, unsigned variant, Nodes& nodes) const;

  const mdesc::Grammar& grammar_;
  const Automaton& automaton_;
  std::map<ir::Terminal, Shape> shapes_;
  std::vector<Step> smallest_;
  std::map<std::pair<Sort, unsigned>, unsigned> numbers_;
  std::vector<Step> steps_;
};

}  // namespace tessera::generator
