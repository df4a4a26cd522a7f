// A checked rule that turns one tree of the IR's pure operators into another.
#pragma once

#include <optional>
#include <vector>

#include "ir/operators.hpp"
#include "mdesc/expression.hpp"
#include "support/source_files.hpp"

namespace tessera::mdesc {

struct Term {
  enum class Kind : std::uint8_t {
    operation,  ///< Of a leaf operator, any leaf.
    number,     ///< The constant `value`. In a pattern, that is a literal.
    any,
    truth,   ///< Any comparison.
    repeat,  ///< The term of the pattern that has this `id`.
  };

  Kind kind;
  ir::Op op = ir::Op::constant;
  unsigned id = 0;    ///< The terms of a pattern are numbered from 0, at its root.
  unsigned type = 0;  ///< Its position in a `Typing`.
  std::vector<Term> kids{};
  Expression value{};

  bool operator==(const Term&) const = default;
};

using Typing = std::vector<ir::Type>;

struct Rewrite {
  Location location;
  Term pattern{};
  unsigned term_count = 0;
  std::optional<Expression> guard{};
  /// Without one, the tree stays as it is, whatever later rules say.
  std::optional<Term> result{};
  /// Each way to give types to both sides. The rule applies in no other.
  std::vector<Typing> typings{};

  /// The locals of its expressions.
  static constexpr unsigned value_local(unsigned id) { return 2 * id; }
  static constexpr unsigned width_local(unsigned id) { return 2 * id + 1; }
};

/// Operands before their users.
template <class Tree, class Visit>
void for_each_term(Tree& term, const Visit& visit) {
  for (Tree& kid : term.kids) for_each_term(kid, visit);
  visit(term);
}

}  // namespace tessera::mdesc
