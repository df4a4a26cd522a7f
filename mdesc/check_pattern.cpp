#include "mdesc/check_pattern.hpp"

#include <algorithm>

#include "mdesc/check_expression.hpp"

namespace tessera::mdesc {
namespace {

using ir::Op;
using ir::Type;

std::vector<Type> value_types() {
  return {ir::value_types.begin(), ir::value_types.end()};
}

bool contains(const std::vector<Type>& types, Type type) {
  return std::ranges::find(types, type) != types.end();
}

std::string describe(const std::vector<Type>& types) {
  if (types == std::vector{Type::none}) return "no value";
  if (types == value_types()) return "a value";
  std::string text;
  for (const Type type : types) text += fmt::format("{}{}", text.empty() ? "" : " or ", ir::name(type));
  return text;
}

std::optional<Operand::Kind> leaf_kind(Op op) {
  switch (op) {
    case Op::constant: return Operand::Kind::constant;
    case Op::symbol:
    case Op::thread_symbol:
    case Op::import_symbol: return Operand::Kind::symbol;
    case Op::slot: return Operand::Kind::slot;
    case Op::spill: return Operand::Kind::spill;
    default: return std::nullopt;
  }
}

}  // namespace

std::vector<std::string_view> operator_names() {
  std::vector<std::string_view> names;
  for (const ir::OperatorInfo& op : ir::operator_table) {
    if ((op.properties & ir::ir_only) == 0) names.push_back(op.name);
  }
  return names;
}

Pattern PatternChecker::check_root(const syntax::Pattern& source) {
  const Nonterminal& left = grammar_.nonterminals[rule_.nonterminal];
  if (left.kind == Nonterminal::Kind::statement) return check(source, {Type::none}, 0);
  return check(source, left.is_class() ? left.types : value_types(), 0);
}

unsigned PatternChecker::bind(const syntax::Word& name, Operand::Kind kind, unsigned nonterminal) {
  if (find_operand(name.text) || scope_.cells.contains(name.text) ||
      names_.nonterminals.find(name.text) != nullptr) {
    fail(name.location, "'{}' already names an operand, a column or a nonterminal", name.text);
  }
  rule_.operands.push_back({name.text, kind, nonterminal});
  return rule_.operands.size() - 1;
}

std::optional<unsigned> PatternChecker::find_operand(const std::string& name) const {
  const auto found = std::ranges::find(rule_.operands, name, &Operand::name);
  if (name.empty() || found == rule_.operands.end()) return std::nullopt;
  return found - rule_.operands.begin();
}

Pattern PatternChecker::check(const syntax::Pattern& source, const TypeSet& possible, unsigned depth) {
  const syntax::Word name = scope_.resolve(source.name);
  if (depth >= pattern_depth_limit) fail(name.location, "a pattern is at most {} deep", pattern_depth_limit);
  if (source.prefixes.size() > 1) fail(source.prefixes[1].location, "an operand has only one name");

  const bool is_bare = source.types.empty() && source.operands.empty() && !source.leaf;
  if (const unsigned* id = names_.nonterminals.find(name.text)) {
    if (!is_bare) fail(name.location, "'{}' is a nonterminal, so it takes no type or operand", name.text);
    return nonterminal(*id, source, possible);
  }
  if (!source.prefixes.empty()) {
    if (ir::find_operator(name.text)) {
      fail(name.location,
           "only a nonterminal takes a name before a colon; a leaf takes it after, as in 'const k'");
    }
    names_.nonterminals.get(name);
  }
  if (const auto operand = find_operand(name.text); operand && is_bare) return repeat(*operand, name);

  Pattern pattern;
  unsigned operand_count = 0;
  std::optional<Operand::Kind> kind;
  if (const unsigned* own = names_.operators.find(name.text)) {
    if (!source.types.empty()) fail(source.types[0].location, "a description's own operators have no types");
    pattern.terminals = {static_cast<ir::Terminal>(grammar_.first_own_terminal() + *own)};
    operand_count = grammar_.operators[*own].operand_count;
    if (operand_count == 0) kind = Operand::Kind::constant;
  } else if (const auto op = ir::find_operator(name.text); op && grammar_.is_machine) {
    if (has(*op, ir::ir_only) || *op == Op::reg) {
      fail(name.location, "'{}' never reaches a description: {}", name.text,
           *op == Op::reg ? "the name of a class matches its registers" : "the back end handles it");
    }
    if (*op == Op::spill && (depth > 0 || grammar_.nonterminals[rule_.nonterminal].is_class())) {
      fail(name.location, "'spill' can only be the whole pattern of an operand's rule");
    }
    pattern.terminals = typed_terminals(*op, source, possible);
    operand_count = info(*op).operand_count;
    kind = leaf_kind(*op);
  } else {
    std::vector<std::string_view> known = names_.nonterminals.all(
        names_.operators.all(grammar_.is_machine ? operator_names() : std::vector<std::string_view>()));
    const bool lacks_machine = !grammar_.is_machine && ir::find_operator(name.text);
    fail(name.location, "there is no operator or nonterminal named '{}'{}", name.text,
         lacks_machine ? "; the IR's operators need a line 'machine NAME'" : suggestion(name.text, known));
  }

  if (source.operands.size() != operand_count) {
    fail(name.location, "'{}' takes {} operand{}, not {}", name.text, operand_count,
         operand_count == 1 ? "" : "s", source.operands.size());
  }
  if (source.leaf) bind_leaf(pattern, source, kind);
  for (const syntax::Pattern& operand : source.operands) {
    pattern.kids.push_back(check(operand, operand_types(pattern, pattern.kids.size()), depth + 1));
  }
  return pattern;
}

Pattern PatternChecker::repeat(unsigned operand, const syntax::Word& name) const {
  const auto first = bound_.find(operand);
  if (first == bound_.end()) fail(name.location, "'{}' is the result, so it cannot be matched", name.text);
  Pattern pattern = first->second;
  pattern.is_repeat = true;
  return pattern;
}

Pattern PatternChecker::nonterminal(unsigned id, const syntax::Pattern& source, const TypeSet& possible) {
  const Nonterminal& matched = grammar_.nonterminals[id];
  if (matched.kind == Nonterminal::Kind::statement) fail(source.name.location, "a statement gives no value");
  if (matched.is_class() && std::ranges::find_first_of(matched.types, possible) == matched.types.end()) {
    fail(source.name.location, "class '{}' holds {}, but {} is needed here", matched.name,
         describe(matched.types), describe(possible));
  }
  const syntax::Word name = source.prefixes.empty() ? syntax::Word{} : source.prefixes[0];
  const unsigned operand = bind(name, Operand::Kind::subtree, id);
  return bound_[operand] = {.nonterminal = id, .operand = operand};
}

std::vector<ir::Terminal> PatternChecker::typed_terminals(Op op, const syntax::Pattern& source,
                                                          const TypeSet& possible) const {
  const std::size_t suffix_limit = ir::is_conversion(op) ? 2 : info(op).types == ir::Types::nothing ? 0 : 1;
  if (source.types.size() > suffix_limit) {
    fail(source.types[suffix_limit].location, "'{}' takes at most {} type suffixes", info(op).name,
         suffix_limit);
  }
  const auto is_allowed = [&](std::size_t position, Type type) {
    return position >= source.types.size() ||
           contains(names_.types.get(scope_.resolve(source.types[position])), type);
  };

  std::vector<ir::Terminal> terminals;
  bool exists = false;
  for (ir::Terminal terminal = ir::terminal(op); terminal < ir::first_terminals[index(op) + 1]; ++terminal) {
    const ir::TypedOperator typed = ir::split(terminal);
    if (!is_allowed(0, typed.type) || !is_allowed(1, typed.source) || !accepts(op, typed.type, typed.source))
      continue;
    if (info(op).types == ir::Types::address && typed.type != grammar_.pointer) continue;
    exists = true;
    if (contains(possible, typed.result())) terminals.push_back(terminal);
  }
  if (!exists) fail(source.name.location, "'{}' does not exist for this type", info(op).name);
  if (terminals.empty()) {
    fail(source.name.location, "{} is needed here, and this '{}' gives something else", describe(possible),
         info(op).name);
  }
  return terminals;
}

PatternChecker::TypeSet PatternChecker::operand_types(const Pattern& parent, unsigned position) const {
  if (parent.terminals[0] >= grammar_.first_own_terminal()) return value_types();
  TypeSet types;
  for (const Type type : ir::value_types) {
    const auto takes_type = [&](ir::Terminal terminal) {
      const Type taken = ir::split(terminal).operand(position, grammar_.pointer);
      return taken == type || (taken == Type::none && is_integer(type));
    };
    if (std::ranges::any_of(parent.terminals, takes_type)) types.push_back(type);
  }
  return types;
}

void PatternChecker::bind_leaf(Pattern& leaf, const syntax::Pattern& source,
                               std::optional<Operand::Kind> kind) {
  const syntax::Expression& value = *source.leaf;
  const bool is_number = value.kind == syntax::Expression::Kind::number;
  if (!kind || (is_number && kind != Operand::Kind::constant)) {
    fail(value.location, "'{}' has no such value to match", source.name.text);
  }
  if (!is_number && value.kind != syntax::Expression::Kind::name)
    fail(value.location, "only the result of a 'rewrite' can compute a constant");
  if (is_number) {
    leaf.conditions.push_back(leaf_equals(value.number));
    return;
  }
  leaf.operand = bind({value.location, value.text}, *kind);
  bound_[*leaf.operand] = leaf;
}

}  // namespace tessera::mdesc
