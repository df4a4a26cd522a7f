#include "generator/rewrite_writer.hpp"
#include "mdesc/check_expression.hpp"

namespace tessera::generator {
namespace {

using ir::Op;
using mdesc::Pattern;
using mdesc::Term;
using Kind = Term::Kind;

/// Covers every tree. Nonterminal N is the Nth form whose root is the operator at hand.
constexpr unsigned any_tree = 0;

bool is_constant(const Term& term) {
  return term.kind == Kind::number || (term.kind == Kind::operation && term.op == Op::constant);
}

/// Whether nothing else in the pattern tells the term from any other tree.
bool is_free(const Term& term, const Term& whole) {
  bool is_repeated = false;
  for_each_term(whole,
                [&](const Term& each) { is_repeated |= each.kind == Kind::repeat && each.id == term.id; });
  return term.kind == Kind::any && !is_repeated;
}

/// A constant stands second wherever it can, so no order has one first.
std::vector<Term> orders_of(const Term& term, const Term& whole) {
  std::vector<Term> orders{term};
  for (std::size_t position = 0; position < term.kids.size(); ++position) {
    const std::vector<Term> of_kid = orders_of(term.kids[position], whole);
    for (const Term& order : std::exchange(orders, {})) {
      for (const Term& kid : of_kid) orders.emplace_back(order).kids[position] = kid;
    }
  }
  const std::optional<Op> other = swapped(term.op);
  if (!other || is_constant(term.kids[1])) return orders;
  const bool are_alike = (term.kids[0].kind == Kind::any && term.kids[0].id == term.kids[1].id) ||
                         (is_free(term.kids[0], whole) && is_free(term.kids[1], whole));
  if (other == term.op && are_alike) return orders;
  for (Term order : std::vector(orders)) {
    order.op = *other;
    std::swap(order.kids[0], order.kids[1]);
    orders.push_back(std::move(order));
  }
  return orders;
}

Pattern shape_of(const Term& term) {
  Pattern shape{.nonterminal = any_tree};
  if (term.kind == Kind::truth) {
    for (unsigned op = 0; op < ir::operator_count; ++op) {
      if (is_comparison(static_cast<Op>(op))) shape.terminals.push_back(op);
    }
    shape.kids.resize(2);
  } else if (term.kind == Kind::operation || term.kind == Kind::number) {
    shape.terminals.push_back(index(term.op));
    for (const Term& kid : term.kids) shape.kids.push_back(shape_of(kid));
  }
  if (term.kind == Kind::number) shape.conditions.push_back(mdesc::leaf_equals(term.value.number));
  return shape;
}

void add_production(Pattern pattern, unsigned nonterminal, mdesc::Grammar& shapes) {
  if (nonterminal >= shapes.nonterminals.size())
    shapes.nonterminals.resize(nonterminal + 1, {"", mdesc::Nonterminal::Kind::operand});
  shapes.productions.push_back({static_cast<unsigned>(shapes.rules.size()), std::move(pattern), {}, {}});
  shapes.rules.push_back({Location::none, nonterminal});
}

void note_operands(const Pattern& pattern, mdesc::Grammar& shapes) {
  for (const ir::Terminal op : pattern.terminals) shapes.operators[op].operand_count = pattern.kids.size();
  for (const Pattern& kid : pattern.kids) note_operands(kid, shapes);
}

}  // namespace

RewriteMatcher match_rewrites(const mdesc::Grammar& grammar, Diagnostics& diagnostics) {
  RewriteMatcher matcher;
  mdesc::Grammar& shapes = matcher.shapes;
  shapes.operators.resize(ir::operator_count);
  std::array<unsigned, ir::operator_count> form_counts{};
  for (const mdesc::Rewrite& rule : grammar.rewrites) {
    for (Term& order : orders_of(rule.pattern, rule.pattern)) {
      const unsigned place = ++form_counts[index(order.op)];
      if (place == mdesc::nonterminal_limit || matcher.forms.size() == mdesc::production_limit)
        diagnostics.fatal(rule.location, "too many rules and commuted forms start with this operator");
      add_production(shape_of(order), place, shapes);
      note_operands(shapes.productions.back().pattern, shapes);
      matcher.forms.push_back({&rule, std::move(order)});
    }
  }
  // An operator that no pattern looks into is a leaf.
  for (ir::Terminal op = 0; op < ir::operator_count; ++op) {
    add_production({.terminals = {op}, .kids = std::vector<Pattern>(shapes.operators[op].operand_count)},
                   any_tree, shapes);
  }

  std::optional<TableLayout> tables = lay_out_tables(shapes);
  if (!tables) diagnostics.fatal(grammar.rewrites[0].location, "these rules need too many matcher states");
  matcher.tables = std::move(*tables);
  return matcher;
}

}  // namespace tessera::generator
