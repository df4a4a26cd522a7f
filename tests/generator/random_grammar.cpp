#include "random_grammar.hpp"

#include <fmt/core.h>

#include <bit>
#include <random>

namespace tessera::testing {
namespace {

constexpr std::array<LeafTest, 8> leaf_tests{{
    {"{0} == 0", [](std::int64_t k) { return k == 0; }},
    {"{0} < 3", [](std::int64_t k) { return k < 3; }},
    {"{0} >= -2 && {0} <= 1000", [](std::int64_t k) { return k >= -2 && k <= 1000; }},
    {"({0} == 1 || {0} > 4096)", [](std::int64_t k) { return k == 1 || k > 4096; }},
    {"fits_signed({0}, 12)", [](std::int64_t k) { return k >= -2048 && k < 2048; }},
    {"!fits_unsigned({0}, 32)", [](std::int64_t k) { return k < 0 || k > UINT32_MAX; }},
    {"is_power_of_two({0})", [](std::int64_t k) { return std::has_single_bit<std::uint64_t>(k); }},
    {"{0} % 3 == 0", [](std::int64_t k) { return k % 3 == 0; }},
}};

void collect(RandomPattern& pattern, std::vector<RandomPattern*>& leaves,
             std::vector<RandomPattern*>& nonterminals) {
  if (pattern.kids.empty()) (pattern.op < 0 ? nonterminals : leaves).push_back(&pattern);
  for (RandomPattern& kid : pattern.kids) collect(kid, leaves, nonterminals);
}

class GrammarMaker {
 public:
  explicit GrammarMaker(unsigned seed) : random_(seed), grammar_{1 + below(4), {}} {}

  RandomGrammar make() {
    // A ring of chain rules bounds the differences of costs. Without one, the states may never close.
    const bool has_ring = below(5) != 0;
    for (unsigned from = 0; has_ring && from < grammar_.nonterminal_count; ++from) {
      grammar_.rules.push_back({(from + 1) % grammar_.nonterminal_count, below(3), {.nonterminal = from}});
    }
    for (unsigned op = 0; op < operand_counts.size(); ++op) {
      if (below(8) != 0) grammar_.rules.push_back({any_nonterminal(), below(6), operation(op, 0)});
    }
    for (unsigned count = 4 + below(12); count > 0; --count) add_rule();
    return grammar_;
  }

 private:
  unsigned below(unsigned limit) { return random_() % limit; }
  unsigned any_nonterminal() { return below(grammar_.nonterminal_count); }

  RandomPattern pattern(unsigned depth) {
    if (depth == 0 || below(3) == 0) return {.nonterminal = any_nonterminal()};
    RandomPattern made = operation(below(operand_counts.size()), depth - 1);
    if (made.kids.empty() && below(2) == 0) made.test = &leaf_tests[below(leaf_tests.size())];
    return made;
  }

  RandomPattern operation(unsigned op, unsigned depth) {
    RandomPattern made{.op = static_cast<int>(op)};
    while (made.kids.size() < operand_counts[op]) made.kids.push_back(pattern(depth));
    return made;
  }

  void add_rule() {
    RandomRule rule{any_nonterminal(), below(6), pattern(2 + below(4) / 3)};
    std::vector<RandomPattern*> leaves;
    std::vector<RandomPattern*> nonterminals;
    collect(rule.pattern, leaves, nonterminals);
    if (leaves.size() >= 2 && below(2) == 0) {
      rule.extra = RandomRule::ascending;
    } else if (nonterminals.size() >= 2 && below(3) == 0) {
      rule.extra = RandomRule::repeated;
      nonterminals[1]->nonterminal = nonterminals[0]->nonterminal;
    }
    grammar_.rules.push_back(std::move(rule));
  }

  std::mt19937 random_;
  RandomGrammar grammar_;
};

class RuleText {
 public:
  explicit RuleText(const RandomRule& rule) : rule_(rule) {}

  std::string text() {
    const std::string pattern = text_of(rule_.pattern);
    if (rule_.extra == RandomRule::ascending) guard_ += " && k0 < k1";
    return fmt::format("n{}: {} cost {} if {}\n", rule_.nonterminal, pattern, rule_.cost, guard_);
  }

 private:
  std::string text_of(const RandomPattern& pattern) {
    if (pattern.op < 0) {
      const unsigned number = nonterminals_++;
      if (number == 1 && rule_.extra == RandomRule::repeated) return "x0";
      return fmt::format("x{}:n{}", number, pattern.nonterminal);
    }
    if (pattern.kids.empty()) {
      const std::string name = fmt::format("k{}", leaves_++);
      if (pattern.test != nullptr) guard_ += " && " + fmt::format(fmt::runtime(pattern.test->text), name);
      return fmt::format("op{} {}", pattern.op, name);
    }
    std::string text = fmt::format("op{}", pattern.op);
    for (const RandomPattern& kid : pattern.kids)
      text += (&kid == pattern.kids.data() ? "(" : ", ") + text_of(kid);
    return text + ")";
  }

  const RandomRule& rule_;
  std::string guard_ = "1";
  unsigned leaves_ = 0;
  unsigned nonterminals_ = 0;
};

}  // namespace

RandomGrammar make_random_grammar(unsigned seed) {
  return GrammarMaker(seed).make();
}

std::string description_of(const RandomGrammar& grammar) {
  std::string text;
  for (unsigned op = 0; op < operand_counts.size(); ++op)
    text += fmt::format("operator op{}({})\n", op, operand_counts[op]);
  for (unsigned id = 0; id < grammar.nonterminal_count; ++id) text += fmt::format("operand n{}\n", id);
  for (const RandomRule& rule : grammar.rules) text += RuleText(rule).text();
  return text;
}

}  // namespace tessera::testing
