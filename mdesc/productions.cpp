#include "mdesc/productions.hpp"

#include <algorithm>

#include "mdesc/names.hpp"

namespace tessera::mdesc {
namespace {

constexpr std::size_t order_limit = 256;

/// A part of a rule's guard. Its local N is `operands[N]` of the rule.
struct Conjunct {
  std::vector<unsigned> operands;
  Expression condition;
};

void split_conjunction(const Expression& condition, std::vector<Conjunct>& conjuncts) {
  if (condition.primitive == find_primitive("&&", 2)) {
    for (const Expression& side : condition.operands) split_conjunction(side, conjuncts);
    return;
  }
  Conjunct conjunct{{}, condition};
  for_each_part(conjunct.condition, [&](Expression& part) {
    if (part.kind != Expression::Kind::local) return;
    std::vector<unsigned>& operands = conjunct.operands;
    if (std::ranges::find(operands, part.number) == operands.end()) operands.push_back(part.number);
    part.number = std::ranges::find(operands, part.number) - operands.begin();
  });
  conjuncts.push_back(std::move(conjunct));
}

template <class Visit>
void walk(Pattern& pattern, Path& path, const Visit& visit) {
  visit(pattern, path);
  for (std::size_t position = 0; position < pattern.kids.size(); ++position) {
    path.push_back(position);
    walk(pattern.kids[position], path, visit);
    path.pop_back();
  }
}

template <class Visit>
void for_each_node(Pattern& pattern, const Visit& visit) {
  Path path;
  walk(pattern, path, visit);
}

/// The pattern with the two operands of its root exchanged, if its operator allows that.
std::optional<Pattern> exchanged(Pattern pattern, const Grammar& grammar) {
  if (pattern.kids.size() != 2 || pattern.terminals[0] >= grammar.first_own_terminal()) return std::nullopt;
  const auto op = ir::swapped(ir::split(pattern.terminals[0]).op);
  if (!op) return std::nullopt;
  for (ir::Terminal& terminal : pattern.terminals) terminal = ir::terminal(*op, ir::split(terminal).type);
  std::swap(pattern.kids[0], pattern.kids[1]);
  return pattern;
}

std::vector<Pattern> all_orders(const Pattern& pattern, const Grammar& grammar) {
  std::vector<Pattern> orders{pattern};
  for (std::size_t position = 0; position < pattern.kids.size(); ++position) {
    const std::vector<Pattern> so_far = std::exchange(orders, {});
    for (const Pattern& kid : all_orders(pattern.kids[position], grammar)) {
      for (const Pattern& order : so_far) orders.emplace_back(order).kids[position] = kid;
    }
    if (orders.size() > order_limit) {
      fail(grammar.rules.back().location, "this pattern has more than {} commuted forms", order_limit);
    }
  }
  for (std::size_t count = orders.size(), next = 0; next < count; ++next) {
    if (auto other = exchanged(orders[next], grammar)) orders.push_back(std::move(*other));
  }
  return orders;
}

bool match_alike(const Pattern& a, const Pattern& b) {
  return a.terminals == b.terminals && a.nonterminal == b.nonterminal && a.conditions == b.conditions &&
         std::ranges::equal(a.kids, b.kids, match_alike);
}

Production make_production(Pattern pattern, const std::vector<Conjunct>& conjuncts, const Grammar& grammar) {
  Production production{static_cast<unsigned>(grammar.rules.size() - 1), {}, {}, {}};
  std::vector<Path>& paths = production.operand_paths;
  paths.resize(grammar.rules.back().operands.size());
  for_each_node(pattern, [&](const Pattern& node, const Path& path) {
    if (node.operand && !node.is_repeat) paths[*node.operand] = path;
  });
  for_each_node(pattern, [&](Pattern& node, const Path& path) {
    if (node.is_repeat) {
      const auto [first, second] = std::minmax(paths[*node.operand], path);
      production.guards.push_back({{first, second}, std::nullopt});
    }
  });
  for (const Conjunct& conjunct : conjuncts) {
    if (conjunct.operands.size() < 2) continue;
    Guard& guard = production.guards.emplace_back(Guard{{}, conjunct.condition});
    for (const unsigned operand : conjunct.operands) guard.paths.push_back(paths[operand]);
  }
  production.pattern = std::move(pattern);
  return production;
}

}  // namespace

void add_productions(Pattern pattern, const std::vector<Expression>& conditions, Grammar& grammar) {
  std::vector<Conjunct> conjuncts;
  for (const Expression& condition : conditions) split_conjunction(condition, conjuncts);
  for (const Conjunct& conjunct : conjuncts) {
    if (conjunct.operands.empty() && evaluate(conjunct.condition, grammar.functions) == 0) return;
    if (conjunct.operands.size() != 1) continue;
    for_each_node(pattern, [&](Pattern& node, const Path&) {
      if (node.operand == conjunct.operands[0]) node.conditions.push_back(conjunct.condition);
    });
  }

  std::vector<Production>& productions = grammar.productions;
  const std::size_t first = productions.size();
  for (Pattern& order : all_orders(pattern, grammar)) {
    Production production = make_production(std::move(order), conjuncts, grammar);
    const auto is_twin = [&](const Production& other) {
      return match_alike(other.pattern, production.pattern) && other.guards == production.guards;
    };
    if (std::none_of(productions.begin() + first, productions.end(), is_twin)) {
      productions.push_back(std::move(production));
    }
  }
}

}  // namespace tessera::mdesc
