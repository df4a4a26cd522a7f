#include "mdesc/check_burg.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "mdesc/names.hpp"
#include "mdesc/productions.hpp"

namespace tessera::mdesc::burg {
namespace {

/// The interface has arrays that these numbers index.
constexpr unsigned external_number_limit = 1'000'000;
constexpr unsigned nonterminal_limit = 1'000;
constexpr unsigned pattern_size_limit = 100;
/// `burm_cost` holds shorts.
constexpr unsigned cost_limit = 32'767;

unsigned within(const Number& number, unsigned least, unsigned greatest, std::string_view what) {
  if (number.value < least || number.value > greatest)
    fail(number.location, "{} is from {} to {}", what, least, greatest);
  return number.value;
}

class SpecificationChecker {
 public:
  SpecificationChecker(const Specification& source, Diagnostics& diagnostics)
      : source_(source), diagnostics_(diagnostics) {}

  Grammar check(const SourceFile& file) {
    if (source_.rules.empty()) diagnostics_.fatal(file.start, "this grammar has no rules");
    if (source_.rules.size() > production_limit || source_.terms.size() > production_limit) {
      diagnostics_.fatal(
          file.start, fmt::format("a grammar has at most {} rules, and as many terminals", production_limit));
    }
    grammar_.name = std::filesystem::path(file.name).stem().string();
    grammar_.burg_text.emplace().tail = source_.tail;
    for (const std::string& head : source_.heads) grammar_.burg_text->head += head;

    for (const Rule& rule : source_.rules)
      left_sides_.emplace(rule.nonterminal.text, rule.nonterminal.location);
    add_all(source_.terms);
    diagnostics_.stop_on_errors();
    add_all(source_.starts);
    add_all(source_.rules);
    diagnostics_.stop_on_errors();
    // Among equals the earlier production wins, and in iburg the later rule.
    std::ranges::reverse(grammar_.productions);
    return std::move(grammar_);
  }

 private:
  template <class Part>
  void add_all(const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      try {
        add(part);
      } catch (const Mistake& mistake) {
        diagnostics_.error(mistake.location, mistake.message);
      }
    }
  }

  void add(const Term& term) {
    const unsigned number = within(term.number, 0, external_number_limit, "a terminal's number");
    terminals_.declare(term.name, grammar_.operators.size());
    grammar_.operators.push_back({term.name.text, 0, term.name.location, number});
    const auto [holder, is_free] = term_of_number_.emplace(number, term.name.text);
    if (!is_free)
      fail(term.number.location, "terminal '{}' already has the number {}", holder->second, number);
  }

  void add(const Word& start) {
    if (nonterminal(start) != 0)
      fail(start.location, "the start nonterminal is already '{}'", grammar_.nonterminals[0].name);
  }

  void add(const Rule& source) {
    mdesc::Rule rule{source.nonterminal.location, nonterminal(source.nonterminal)};
    pattern_size_ = 0;
    Pattern pattern = check_pattern(source.pattern, rule);
    rule.external_number = within(source.number, 1, external_number_limit, "a rule's number");
    if (!rule_numbers_.insert(rule.external_number).second)
      fail(source.number.location, "an earlier rule already has the number {}", rule.external_number);
    rule.cost = within(source.cost, 0, cost_limit, "a cost");
    grammar_.rules.push_back(std::move(rule));
    add_productions(std::move(pattern), {}, grammar_);
  }

  /// Nonterminals are numbered in the order in which they are first named, as iburg numbers them.
  unsigned nonterminal(const Word& name) {
    if (const unsigned* known = nonterminals_.find(name.text)) return *known;
    if (terminals_.find(name.text) != nullptr)
      fail(name.location, "'{}' is a terminal, and a nonterminal belongs here", name.text);
    const auto definition = left_sides_.find(name.text);
    if (definition == left_sides_.end())
      fail(name.location, "no '%term' declares '{}', and no rule defines it", name.text);
    const unsigned id = grammar_.nonterminals.size();
    if (id == nonterminal_limit) {
      diagnostics_.fatal(name.location,
                         fmt::format("a grammar has at most {} nonterminals", nonterminal_limit));
    }
    nonterminals_.declare(name, id);
    grammar_.nonterminals.push_back(
        {.name = name.text, .kind = Nonterminal::Kind::operand, .location = definition->second});
    return id;
  }

  Pattern check_pattern(const Tree& source, mdesc::Rule& rule) {
    const Word& name = source.name;
    if (++pattern_size_ > pattern_size_limit)
      fail(name.location, "a pattern has at most {} nodes", pattern_size_limit);
    if (terminals_.find(name.text) == nullptr) {
      if (source.operands.empty()) {
        rule.operands.push_back({"", Operand::Kind::subtree, nonterminal(name)});
        return {.nonterminal = rule.operands.back().nonterminal, .operand = rule.operands.size() - 1};
      }
      if (left_sides_.contains(name.text))
        fail(name.location, "'{}' is a nonterminal, so it takes no operands", name.text);
    }

    const ir::Terminal terminal = terminals_.get(name);
    unsigned& operand_count = grammar_.operators[terminal].operand_count;
    if (used_.insert(terminal).second) operand_count = source.operands.size();
    if (operand_count != source.operands.size()) {
      fail(name.location, "'{}' has {} operand{} where it is first used, and {} here", name.text,
           operand_count, operand_count == 1 ? "" : "s", source.operands.size());
    }
    Pattern pattern{.terminals = {terminal}};
    for (const Tree& operand : source.operands) pattern.kids.push_back(check_pattern(operand, rule));
    return pattern;
  }

  const Specification& source_;
  Diagnostics& diagnostics_;
  Grammar grammar_;
  Namespace<unsigned> terminals_{"terminal"};
  Namespace<unsigned> nonterminals_{"nonterminal"};
  std::map<std::string, Location> left_sides_;
  std::map<unsigned, std::string> term_of_number_;
  std::set<unsigned> rule_numbers_;
  std::set<ir::Terminal> used_;
  unsigned pattern_size_ = 0;
};

}  // namespace

Grammar check(const Specification& source, const SourceFile& file, Diagnostics& diagnostics) {
  return SpecificationChecker(source, diagnostics).check(file);
}

}  // namespace tessera::mdesc::burg
