// Random grammars, in a form of their own, so that the exhaustive search owes nothing to the generator.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tessera::testing {

inline constexpr unsigned random_grammar_count = 80;
/// Operator N has this many operands, and is terminal N.
inline constexpr std::array<unsigned, 7> operand_counts{0, 0, 1, 1, 2, 2, 3};

struct LeafTest {
  std::string_view text;  ///< With `{0}` for the value.
  bool (*holds)(std::int64_t);
};

struct RandomPattern {
  int op = -1;  ///< -1 for a nonterminal.
  unsigned nonterminal = 0;
  const LeafTest* test = nullptr;
  std::vector<RandomPattern> kids{};
};

struct RandomRule {
  enum Extra {
    none,
    ascending,  ///< The first two leaves hold rising values.
    repeated,   ///< The first two nonterminals, which are the same, match equal trees.
  };

  unsigned nonterminal;
  unsigned cost;
  RandomPattern pattern;
  Extra extra = none;
};

struct RandomGrammar {
  unsigned nonterminal_count;
  std::vector<RandomRule> rules;
};

RandomGrammar make_random_grammar(unsigned seed);
std::string description_of(const RandomGrammar& grammar);

}  // namespace tessera::testing
