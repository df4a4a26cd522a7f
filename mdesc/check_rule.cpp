#include "mdesc/check_rule.hpp"

#include <algorithm>

#include "mdesc/check_pattern.hpp"
#include "mdesc/productions.hpp"

namespace tessera::mdesc {
namespace {

using Kind = Operand::Kind;

class RuleChecker {
 public:
  RuleChecker(const syntax::Rule& source, Scope rows, const Names& names, ExpressionChecker& expressions,
              Grammar& grammar)
      : source_(source),
        scope_(std::move(rows)),
        names_(names),
        expressions_(expressions),
        grammar_(grammar),
        rule_{source.pattern.prefixes[0].location, 0},
        patterns_(names, grammar, scope_, rule_) {}

  void add_to_grammar() {
    Pattern pattern = patterns_.check_root(check_left_side());
    for (const syntax::Clause& clause : source_.clauses) {
      if (clause.keyword.text == "temp") add_temporary(clause);
    }
    if (grammar_.is_machine) add_implicit_operands(pattern);
    for (unsigned operand = 0; operand < rule_.operands.size(); ++operand)
      expose(operand, rule_, grammar_, scope_);

    for (const syntax::Clause& clause : source_.clauses) check_clause(clause);
    check_action();
    grammar_.rules.push_back(std::move(rule_));
    add_productions(std::move(pattern), conditions_, grammar_);
  }

 private:
  const Nonterminal& left() const { return grammar_.nonterminals[rule_.nonterminal]; }

  /// Returns the pattern without the prefixes that form the left side.
  syntax::Pattern check_left_side() {
    syntax::Pattern pattern = source_.pattern;
    std::vector<syntax::Word>& prefixes = pattern.prefixes;
    const bool names_result =
        prefixes.size() > 1 && names_.nonterminals.find(scope_.resolve(prefixes[0]).text) == nullptr;
    rule_.nonterminal = names_.nonterminals.get(scope_.resolve(prefixes[names_result ? 1 : 0]));
    rule_.cost = left().kind == Nonterminal::Kind::operand ? 0 : 1;

    if (left().is_allocated()) {
      patterns_.bind(names_result ? prefixes[0] : syntax::Word{}, Kind::result, rule_.nonterminal);
    } else if (names_result) {
      fail(prefixes[0].location, "'{}' is not a class of registers, so it has no result to name",
           left().name);
    }
    prefixes.erase(prefixes.begin(), prefixes.begin() + (names_result ? 2 : 1));
    return pattern;
  }

  void add_temporary(const syntax::Clause& clause) {
    const unsigned id = names_.nonterminals.get(scope_.resolve(clause.words[1]));
    if (!grammar_.nonterminals[id].is_allocated())
      fail(clause.words[1].location, "a temporary needs a class");
    patterns_.bind(clause.words[0], Kind::temporary, id);
  }

  void add_implicit_operands(const Pattern& pattern) {
    if (!pattern.is_nonterminal() && pattern.terminals[0] < ir::terminal_count) {
      const ir::Op op = ir::split(pattern.terminals[0]).op;
      rule_.is_sized_by_source = ir::is_typed_by_operand(op);
      if (op == ir::Op::jump || op == ir::Op::branch)
        patterns_.bind({rule_.location, "target"}, Kind::target);
      if (ir::is_conversion(op)) patterns_.bind({rule_.location, "source_size"}, Kind::source_size);
    }
    patterns_.bind({rule_.location, "size"}, Kind::size);
  }

  void check_clause(const syntax::Clause& clause) {
    const std::string& keyword = clause.keyword.text;
    if (keyword == "cost") return set_cost(*clause.value);
    if (keyword == "if") return add_guard(*clause.value);
    if (keyword == "tie") return tie(clause.words[0], clause.words[1]);
    if (keyword == "fix") return fix(clause.words[0], clause.words[1]);
    if (keyword == "role") return rule_.roles.push_back(scope_.resolve(clause.words[0]).text);
    if (keyword == "early") {
      expect_result(clause.words[0]);
      rule_.has_early_result = true;
    } else if (keyword == "clobber") {
      for (const syntax::Word& name : clause.words) {
        rule_.clobbers |= std::uint64_t{1} << names_.registers.get(scope_.resolve(name));
      }
    }
  }

  void set_cost(const syntax::Expression& value) {
    const std::int64_t cost = expressions_.constant(value, scope_);
    if (cost < 0 || cost > cost_limit)
      fail(value.location, "a cost is from 0 to {}, not {}", cost_limit, cost);
    rule_.cost = cost;
  }

  void add_guard(const syntax::Expression& value) {
    Expression condition = expressions_.check(value, scope_, {ValueType::integer});
    for_each_part(condition, [&](const Expression& part) {
      if (part.kind != Expression::Kind::local || rule_.operands[part.number].kind == Kind::constant) return;
      fail(value.location, "a guard can test only the values of 'const' leaves, and '{}' is not one",
           rule_.operands[part.number].name);
    });
    conditions_.push_back(expressions_.check_arithmetic(value, scope_));
  }

  unsigned register_operand(const syntax::Word& name) const {
    const auto number = patterns_.find_operand(name.text);
    if (!number) fail(name.location, "this rule has no operand named '{}'", name.text);
    if (scope_.locals.at(name.text).type.kind != ValueType::reg ||
        !grammar_.nonterminals[rule_.operands[*number].nonterminal].is_allocated()) {
      fail(name.location, "operand '{}' is not a register", name.text);
    }
    return *number;
  }

  void expect_result(const syntax::Word& name) const {
    if (rule_.operands[register_operand(name)].kind != Kind::result) {
      fail(name.location, "the rule's result belongs here, and '{}' is not it", name.text);
    }
  }

  void tie(const syntax::Word& result, const syntax::Word& input) {
    expect_result(result);
    const unsigned number = register_operand(input);
    const Operand& operand = rule_.operands[number];
    if (operand.kind != Kind::subtree || operand.nonterminal != rule_.nonterminal) {
      fail(input.location, "a result can be tied only to an input of its own class");
    }
    if (rule_.tied_operand) fail(result.location, "'{}' is already tied", result.text);
    rule_.tied_operand = number;
    refuse_tied_and_fixed(input.location);
  }

  void fix(const syntax::Word& name, const syntax::Word& place) {
    Operand& operand = rule_.operands[register_operand(name)];
    const syntax::Word register_name = scope_.resolve(place);
    const unsigned id = names_.registers.get(register_name);
    const Nonterminal& home = grammar_.nonterminals[operand.nonterminal];
    if (std::ranges::find(home.registers, id) == home.registers.end()) {
      fail(place.location, "'{}' is not in class '{}'", register_name.text, home.name);
    }
    if (operand.fixed_register) fail(name.location, "'{}' is already fixed", name.text);
    for (const Operand& other : rule_.operands) {
      if (other.fixed_register == id && other.kind != Kind::result && operand.kind != Kind::result) {
        fail(place.location, "'{}' already holds '{}'", register_name.text, other.name);
      }
    }
    operand.fixed_register = id;
    refuse_tied_and_fixed(name.location);
  }

  void refuse_tied_and_fixed(Location location) const {
    if (rule_.tied_operand &&
        (rule_.operands[0].fixed_register || rule_.operands[*rule_.tied_operand].fixed_register)) {
      fail(location, "tied operands cannot be fixed: fix both to the same register instead");
    }
  }

  void name_action(const syntax::Expression& action) {
    if (action.kind != syntax::Expression::Kind::name)
      fail(action.location, "outside a 'machine', an action is only the name of a C++ function");
    const syntax::Word name = scope_.resolve({action.location, action.text});
    if (names_.nonterminals.find(name.text) != nullptr)
      fail(name.location, "'{}' is a nonterminal, so in C++ it names a type and cannot name an action",
           name.text);
    rule_.action_name = name.text;
  }

  void check_action() {
    if (!grammar_.is_machine) {
      if (source_.action) name_action(*source_.action);
    } else if (source_.action) {
      rule_.action = check_output(*source_.action, scope_, left().value, expressions_, grammar_);
    } else if (!left().value.is_output()) {
      fail(rule_.location, "this rule must give the value of '{}', after '=>'", left().name);
    }
  }

  const syntax::Rule& source_;
  Scope scope_;
  const Names& names_;
  ExpressionChecker& expressions_;
  Grammar& grammar_;
  Rule rule_;
  PatternChecker patterns_;
  std::vector<Expression> conditions_;
};

}  // namespace

void expose(unsigned number, const Rule& rule, const Grammar& grammar, Scope& scope) {
  const Operand& operand = rule.operands[number];
  ValueType type{ValueType::integer};
  if (operand.kind == Kind::symbol) type = {ValueType::symbol};
  if (operand.kind == Kind::target) type = {ValueType::label};
  if (operand.kind == Kind::result || operand.kind == Kind::subtree || operand.kind == Kind::temporary) {
    const Nonterminal& nonterminal = grammar.nonterminals[operand.nonterminal];
    if (nonterminal.kind == Nonterminal::Kind::registers) type = {ValueType::reg};
    if (!nonterminal.is_allocated()) type = nonterminal.value;
  }
  scope.locals[operand.name] = type.is_output() ? Expression{} : local(number, type);
}

Expression check_output(const syntax::Expression& source, const Scope& scope, ValueType wanted,
                        ExpressionChecker& expressions, Grammar& grammar) {
  Expression action = expressions.check_action(source, scope, wanted);
  for (const std::string_view service : {"offset", "here", "distance"}) {
    if (!prints_with(service, action, grammar.functions)) continue;
    if (service != "distance" || !grammar.has_encodings)
      fail(source.location, "'{}' can be used only after 'enc'", service);
    grammar.prints_by_distance = true;
  }
  return action;
}

void check_rule(const syntax::Rule& source, const Scope& rows, const Names& names,
                ExpressionChecker& expressions, Grammar& grammar) {
  RuleChecker(source, rows, names, expressions, grammar).add_to_grammar();
}

}  // namespace tessera::mdesc
