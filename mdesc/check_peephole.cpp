// A peephole rule becomes a rule without a pattern. Its action reads the operands of two instructions, and
// asks the printer or the encoder to note whether the guard holds.
#include "mdesc/check_peephole.hpp"

#include <algorithm>

#include "mdesc/check_pattern.hpp"
#include "mdesc/check_rule.hpp"

namespace tessera::mdesc {
namespace {

using Kind = Operand::Kind;
using Relation = ir::PeepholeRule::Relation;

Relation relation_of(const syntax::Word& word) {
  if (word.text == "then") return Relation::then;
  if (word.text == "over") return Relation::over;
  if (word.text == "behind") return Relation::behind;
  if (word.text == "since") return Relation::since;
  fail(word.location, "expected 'then', 'over', 'behind' or 'since'");
}

bool is_nested(const syntax::Pattern& source) {
  return !source.operands.empty();
}

class PeepholeChecker {
 public:
  PeepholeChecker(Scope rows, const Names& names, ExpressionChecker& expressions, Grammar& grammar)
      : scope_(std::move(rows)), names_(names), expressions_(expressions), grammar_(grammar) {}

  Peephole check(const syntax::Peephole& source) {
    made_.rule.location = source.first.name.location;
    if (!grammar_.is_machine) fail(made_.rule.location, "only a 'machine' has peephole rules");
    if (grammar_.peepholes.size() == ir::peephole_limit)
      fail(made_.rule.location, "a machine has at most {} peephole rules", ir::peephole_limit);
    made_.relation = relation_of(source.relation);
    const bool is_in_order = made_.relation == Relation::then || made_.relation == Relation::over;
    made_.steps[0] = step(is_in_order ? source.first : source.second, Kind::earlier_step);
    made_.steps[1] = step(is_in_order ? source.second : source.first, Kind::later_step);

    constexpr ValueType integer{ValueType::integer};
    constexpr ValueType code{ValueType::code};
    const Expression guard = source.guard ? expressions_.check(*source.guard, scope_, integer) : literal(1);
    const Expression approval{
        .kind = Expression::Kind::service, .type = integer, .operands = {guard}, .text = "approve"};
    made_.rule.action = {Expression::Kind::conditional,
                         code,
                         {approval, check_output(source.action, scope_, code, expressions_, grammar_), {}}};
    return std::move(made_);
  }

 private:
  Peephole::Step step(const syntax::Pattern& source, Kind opening) {
    binder_.bind({}, opening);
    Peephole::Step found{rules_in_role(source, false)};
    bool has_values = false;
    for (const syntax::Pattern& operand : source.operands) {
      if (!is_nested(operand)) {
        const Operand named = add_operand(operand);
        has_values |= named.kind != Kind::subtree || !grammar_.nonterminals[named.nonterminal].is_class();
        continue;
      }
      if (std::exchange(has_values, true))
        fail(operand.name.location, "only registers can come before a role within a role");
      found.inner_rules = rules_in_role(operand, true);
      binder_.bind({}, Kind::constant);  // The form itself.
      for (const syntax::Pattern& inner : operand.operands) add_operand(inner);
    }
    return found;
  }

  Operand operand_of(const syntax::Pattern& source) const {
    const syntax::Word name = scope_.resolve(source.name);
    const bool is_plain = !is_nested(source) && source.types.empty() && source.prefixes.size() < 2;
    if (is_plain && name.text == "target") return {"target", Kind::target};
    if (is_plain && name.text == "const") return {source.leaf ? source.leaf->text : "", Kind::constant};
    if (!is_plain || source.leaf)
      fail(name.location, "an operand here is 'a:NONTERMINAL', 'const k' or 'target'");
    return {source.prefixes.empty() ? "" : source.prefixes[0].text, Kind::subtree,
            names_.nonterminals.get(name)};
  }

  Operand add_operand(const syntax::Pattern& source) {
    Operand operand = operand_of(source);
    if (source.leaf && operand.name.empty())
      fail(source.leaf->location, "name this constant, and test it after 'if'");
    const unsigned number =
        binder_.bind({(source.prefixes.empty() ? source.name : source.prefixes[0]).location, operand.name},
                     operand.kind, operand.nonterminal);
    expose(number, made_.rule, grammar_, scope_);
    return operand;
  }

  std::vector<unsigned> rules_in_role(const syntax::Pattern& source, bool is_inner) const {
    const syntax::Word role = scope_.resolve(source.name);
    if (!source.types.empty() || !source.prefixes.empty() || source.leaf)
      fail(role.location, "a role takes only operands, in brackets");
    std::vector<unsigned> found;
    std::vector<std::string_view> known;
    for (const Production& production : grammar_.productions) {
      const Rule& rule = grammar_.rule_of(production);
      known.insert(known.end(), rule.roles.begin(), rule.roles.end());
      const bool is_form = grammar_.nonterminals[rule.nonterminal].kind == Nonterminal::Kind::operand;
      // Another rule stands in for an operand's chain rule when its register is spilled.
      if (is_form != is_inner || (is_inner && production.pattern.is_nonterminal())) continue;
      if (std::ranges::count(rule.roles, role.text) > 0 && starts_with(rule, source.operands, is_inner))
        found.push_back(production.rule);
    }
    if (std::ranges::count(known, role.text) == 0)
      fail(role.location, "no rule has the role '{}'{}", role.text, suggestion(role.text, known));
    if (found.empty()) fail(role.location, "no rule in the role '{}' has these operands", role.text);
    return found;
  }

  bool starts_with(const Rule& rule, const std::vector<syntax::Pattern>& named, bool needs_all) const {
    std::vector<Operand> stored = rule.operands;
    std::erase_if(stored, [](const Operand& each) {
      return each.kind == Kind::size || each.kind == Kind::source_size;
    });
    const auto fits = [&](const syntax::Pattern& source, const Operand& operand) {
      const Kind kind = operand.kind == Kind::result ? Kind::subtree : operand.kind;
      if (is_nested(source))
        return kind == Kind::subtree && !grammar_.nonterminals[operand.nonterminal].is_class();
      const Operand wanted = operand_of(source);
      return kind == wanted.kind && operand.nonterminal == wanted.nonterminal;
    };
    if (!needs_all && stored.size() > named.size()) stored.erase(stored.begin() + named.size(), stored.end());
    return std::ranges::equal(named, stored, fits);
  }

  Scope scope_;
  const Names& names_;
  ExpressionChecker& expressions_;
  Grammar& grammar_;
  Peephole made_{};
  PatternChecker binder_{names_, grammar_, scope_, made_.rule};
};

}  // namespace

Peephole check_peephole(const syntax::Peephole& source, const Scope& rows, const Names& names,
                        ExpressionChecker& expressions, Grammar& grammar) {
  return PeepholeChecker(rows, names, expressions, grammar).check(source);
}

}  // namespace tessera::mdesc
