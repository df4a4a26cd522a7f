#pragma once

#include <map>

#include "cli/described/described_target.hpp"
#include "cli/target_test/case.hpp"
#include "cli/target_test/values.hpp"

namespace tessera::cli::target_test {

/// Makes random trees from the patterns of a grammar. Each choice is dealt like a card from a deck, so all
/// its options come up before one comes again.
class TreeMaker {
 public:
  TreeMaker(const DescribedTarget& described, Random& random);

  /// A value or a statement in which the production matches. Inputs that must be the same have one number.
  std::optional<Term> containing(const mdesc::Production& production);
  /// The operator on inputs.
  Term plain(ir::TypedOperator typed);
  Term input(ir::Type type) { return {{ir::Op::reg, type, ir::Type::none}, input_count_++}; }
  /// Whether the operator is well typed, and on types that the machine has.
  bool exists(ir::TypedOperator typed) const;

 private:
  /// Where a production's pattern names an operand nonterminal.
  struct Use {
    const mdesc::Production* user;
    const mdesc::Pattern* place;
  };
  struct Deck {
    std::vector<std::int64_t> cards;
    std::size_t next = 0;
  };
  using Bound = std::map<unsigned, Term>;

  void add_uses(const mdesc::Production& user, const mdesc::Pattern& pattern);
  /// Deals until `attempt` makes a tree of a card. `fill` gives the cards when the deck is first used.
  template <class Fill, class Attempt>
  std::optional<Term> deal(const void* owner, ir::Type type, Fill fill, Attempt attempt);

  std::optional<Term> from_production(const mdesc::Production& production, ir::Type type, unsigned depth);
  std::optional<Term> from_pattern(const mdesc::Pattern& pattern, ir::Type type, Bound& bound,
                                   unsigned depth);
  std::optional<Term> from_nonterminal(const mdesc::Pattern& pattern, ir::Type type, unsigned depth);
  std::optional<Term> from_operator(const mdesc::Pattern& pattern, ir::TypedOperator typed, Bound& bound,
                                    unsigned depth);
  Term comparison();

  const mdesc::Grammar& grammar_;
  const Target& target_;
  Random& random_;
  Constants constants_;
  std::vector<std::vector<Use>> uses_;
  std::map<std::pair<const void*, ir::Type>, Deck> decks_;
  /// The way down to the wanted production.
  std::map<const mdesc::Pattern*, const mdesc::Production*> forced_;
  std::int64_t input_count_ = 0;
};

}  // namespace tessera::cli::target_test
