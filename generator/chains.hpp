#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/tree_node.hpp"
#include "mdesc/grammar.hpp"

namespace tessera::generator {

/// What makes one derivation better than another. A tile is an instruction's pattern with those of its
/// operand nonterminals; ranking by its size alone gives the greedy selector known as maximal munch.
enum class Ranking { least_cost, largest_tile };

/// The cheapest way from one nonterminal to another by chain rules alone.
struct Chain {
  unsigned from;
  unsigned to;
  unsigned cost;
  unsigned last_production;
  bool
      leaves_class;  ///< Whether one of its rules takes a class: what lies below is then another instruction.
};

/// Sorted by `from`.
std::vector<Chain> cheapest_chains(const mdesc::Grammar& grammar);

/// The cheapest derivation of one nonterminal at one node.
struct Best {
  static constexpr std::uint64_t impossible = std::uint64_t{1} << 40;

  std::uint64_t cost = impossible;
  unsigned production = ir::no_production;

  bool exists() const { return production != ir::no_production; }
};

/// Every matcher tries each cheapest chain once, in order, on the costs that the other rules gave. It takes
/// only a strictly better one: so all choose alike, and never in a circle.
class ChainRules {
 public:
  explicit ChainRules(const mdesc::Grammar& grammar);

  const std::vector<Chain>& from(unsigned nonterminal) const { return by_source_[nonterminal]; }

  /// Whether, of two equally cheap derivations, that is better which starts from the earlier production. It
  /// is how iburg chooses, except that it prefers a leaf's direct rules.
  bool ranks_by_source() const { return ranks_by_source_; }

  /// `best` is by nonterminal, and holds what the other rules gave. Returns how many chains it tried.
  std::size_t apply(std::span<Best> best, bool is_leaf);

 private:
  std::vector<std::vector<Chain>> by_source_;
  bool ranks_by_source_;
  std::vector<Best> direct_;
  std::vector<unsigned> ranks_;
};

}  // namespace tessera::generator
