// Each term has a type variable. Operators join those that must be equal, and then every choice of types for
// the rest is tried.
#include "mdesc/check_rewrite.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "mdesc/check_pattern.hpp"

namespace tessera::mdesc {
namespace {

using ir::Op;
using ir::Type;
using Kind = Term::Kind;
using TypeMask = unsigned;

constexpr std::size_t typing_limit = 4096;
constexpr unsigned term_limit = 12;

TypeMask mask_of(const std::vector<Type>& types) {
  TypeMask mask = 0;
  for (const Type type : types) mask |= 1U << index(type);
  return mask;
}

const TypeMask integers = mask_of({Type::i8, Type::i16, Type::i32, Type::i64});

/// Turns each `width(x)` into a name.
syntax::Expression with_widths_named(syntax::Expression source) {
  using Source = syntax::Expression;
  if (source.kind == Source::Kind::call && source.text == "width" && source.operands.size() == 1)
    return {Source::Kind::name, source.location, fmt::format("width({})", source.operands[0].text)};
  for (Source& operand : source.operands) operand = with_widths_named(std::move(operand));
  return source;
}

class RewriteChecker {
 public:
  RewriteChecker(Scope rows, const Names& names, ExpressionChecker& expressions)
      : scope_(std::move(rows)), names_(names), expressions_(expressions) {}

  Rewrite check(const syntax::Rewrite& source) {
    rule_.location = source.pattern.name.location;
    rule_.pattern = term(source.pattern);
    const Term& root = rule_.pattern;
    if (root.kids.empty()) fail(rule_.location, "a pattern starts with an operator that has operands");
    if (rule_.term_count > term_limit) fail(rule_.location, "a pattern has at most {} terms", term_limit);
    expose("width", Rewrite::width_local(is_comparison(root.op) ? root.kids[0].id : root.id));
    if (source.guard) rule_.guard = arithmetic(*source.guard);

    is_in_result_ = true;
    if (source.result.name.text != "nothing") {
      rule_.result = term(source.result);
      join(rule_.result->type, root.type);
    }
    find_typings();
    return std::move(rule_);
  }

 private:
  struct TypeVariable {
    unsigned leader;
    bool is_matched;  ///< Whether some term of the pattern has it.
    std::optional<TypeMask> stated{};
  };

  Term term(const syntax::Pattern& source) {
    Term made{.kind = Kind::operation, .id = rule_.term_count, .type = new_type()};
    const bool is_bare = source.types.empty() && source.operands.empty() && !source.leaf;
    if (const auto known = bound_.find(source.name.text); known != bound_.end() && is_bare) {
      join(made.type, known->second.type);
      return {.kind = Kind::repeat, .id = known->second.id, .type = made.type};
    }
    if (!is_in_result_) ++rule_.term_count;

    const auto cell = scope_.cells.find(source.name.text);
    if (is_bare && cell != scope_.cells.end() && cell->second->kind != syntax::Expression::Kind::name) {
      set_number(made, *cell->second);
    } else if (is_bare) {
      made.kind = Kind::any;
      bind(source.name, made);
    } else if (source.leaf) {
      set_leaf(made, source);
    } else {
      set_operation(made, source);
    }
    for (const syntax::Word& name : source.prefixes) bind(name, made);
    state_types(made, source.types);
    return made;
  }

  void set_number(Term& made, const syntax::Expression& value) {
    made.kind = Kind::number;
    made.value = is_in_result_ ? arithmetic(value) : literal(expressions_.constant(value, scope_));
    state(made.type, integers);
  }

  void set_leaf(Term& made, const syntax::Pattern& source) {
    const syntax::Word name = scope_.resolve(source.name);
    const syntax::Expression& leaf = *source.leaf;
    if (name.text == "const" && (is_in_result_ || leaf.kind != syntax::Expression::Kind::name))
      return set_number(made, leaf);

    const std::optional<Op> op = ir::find_operator(name.text);
    if (name.text == "comparison") {
      made.kind = Kind::truth;
      state(made.type, mask_of({Type::i32}));
    } else if (op == Op::constant || op == Op::slot || op == Op::symbol) {
      made.op = *op;
      state(made.type, integers);
    } else {
      fail(name.location, "only 'const', 'slot', 'symbol' and 'comparison' take a name after them");
    }
    bind({leaf.location, leaf.text}, made);
  }

  void set_operation(Term& made, const syntax::Pattern& source) {
    const syntax::Word name = scope_.resolve(source.name);
    const std::optional<Op> op = ir::find_operator(name.text);
    if (!op) {
      fail(name.location, "there is no operator named '{}'{}", name.text,
           suggestion(name.text, operator_names()));
    }
    const unsigned count = info(*op).operand_count;
    if (count == 0 || (info(*op).properties & ~(ir::commutative | ir::partial)) != 0)
      fail(name.location, "'{}' is not a pure operator that every machine has", name.text);
    if (source.operands.size() != count) {
      fail(name.location, "'{}' takes {} operand{}, not {}", name.text, count, count == 1 ? "" : "s",
           source.operands.size());
    }
    made.op = *op;
    for (const syntax::Pattern& operand : source.operands) made.kids.push_back(term(operand));

    if (is_comparison(*op)) {
      state(made.type, mask_of({Type::i32}));
      join(made.kids[0].type, made.kids[1].type);
    } else if (!is_conversion(*op)) {
      if (op == Op::select) state(made.kids[0].type, integers);
      for (const Term& kid : std::span(made.kids).subspan(op == Op::select ? 1 : 0))
        join(made.type, kid.type);
    }
  }

  void bind(const syntax::Word& name, const Term& made) {
    if (is_in_result_) fail(name.location, "the pattern has nothing named '{}'", name.text);
    if (name.text.empty() || name.text == "width" || name.text == "nothing" ||
        scope_.cells.contains(name.text) || ir::find_operator(name.text) ||
        !bound_.emplace(name.text, made).second) {
      fail(name.location, "a name that is still free belongs here");
    }
    expose(fmt::format("width({})", name.text), Rewrite::width_local(made.id));
    if (made.kind == Kind::operation && made.op == Op::constant)
      expose(name.text, Rewrite::value_local(made.id));
  }

  void expose(const std::string& name, unsigned number) {
    scope_.locals[name] = local(number, {ValueType::integer});
  }

  Expression arithmetic(const syntax::Expression& source) {
    return expressions_.check_arithmetic(with_widths_named(source), scope_);
  }

  // Types

  unsigned new_type() {
    types_.push_back({static_cast<unsigned>(types_.size()), !is_in_result_});
    return types_.size() - 1;
  }

  unsigned leader_of(unsigned type) const {
    return types_[type].leader == type ? type : leader_of(types_[type].leader);
  }

  void state(unsigned type, TypeMask mask) {
    std::optional<TypeMask>& stated = types_[leader_of(type)].stated;
    stated = stated.value_or(mask) & mask;
  }

  /// The older one leads, so the leader is the pattern's if any of them is.
  void join(unsigned a, unsigned b) {
    const auto [older, newer] = std::minmax({leader_of(a), leader_of(b)});
    types_[newer].leader = older;
    if (const std::optional<TypeMask> stated = types_[newer].stated) state(older, *stated);
  }

  void state_types(const Term& made, const std::vector<syntax::Word>& suffixes) {
    const std::size_t limit = is_conversion(made.op) ? 2 : 1;
    if (suffixes.size() > limit) fail(suffixes[limit].location, "this takes at most {} type suffixes", limit);
    for (std::size_t position = 0; position < suffixes.size(); ++position) {
      state(position == 1 || is_comparison(made.op) ? made.kids[0].type : made.type,
            mask_of(names_.types.get(scope_.resolve(suffixes[position]))));
    }
  }

  template <class Visit>
  void for_both_sides(const Visit& visit) {
    for_each_term(rule_.pattern, visit);
    if (rule_.result) for_each_term(*rule_.result, visit);
  }

  void find_typings() {
    std::set<unsigned> leaders;
    for_both_sides([&](Term& each) { leaders.insert(each.type = leader_of(each.type)); });
    std::vector<Typing> typings{Typing(types_.size())};
    for (const unsigned leader : leaders) {
      const TypeMask mask = types_[leader].stated.value_or(integers);
      if (!types_[leader].is_matched && std::popcount(mask) > 1)
        fail(rule_.location,
             "the pattern does not settle a type in the result: state it, as in 'trunc.i8(x)'");
      for (const Typing& so_far : std::exchange(typings, {})) {
        for (const Type type : ir::value_types) {
          if ((mask & mask_of({type})) != 0) typings.emplace_back(so_far)[leader] = type;
        }
      }
      if (typings.size() > typing_limit)
        fail(rule_.location, "this rule has more than {} choices of types", typing_limit);
    }
    std::ranges::copy_if(typings, std::back_inserter(rule_.typings),
                         [&](const Typing& typing) { return is_well_typed(typing); });
    if (rule_.typings.empty()) fail(rule_.location, "no choice of types fits both sides of this rule");
  }

  bool is_well_typed(const Typing& typing) {
    bool holds = true;
    for_both_sides([&](const Term& each) {
      if (each.kids.empty()) return;
      const Type operand = typing[each.kids[0].type];
      holds = holds && accepts(each.op, is_comparison(each.op) ? operand : typing[each.type],
                               is_conversion(each.op) ? operand : Type::none);
    });
    return holds;
  }

  Scope scope_;
  const Names& names_;
  ExpressionChecker& expressions_;
  Rewrite rule_{};
  bool is_in_result_ = false;
  std::map<std::string, Term> bound_;
  std::vector<TypeVariable> types_;
};

}  // namespace

Rewrite check_rewrite(const syntax::Rewrite& source, const Scope& rows, const Names& names,
                      ExpressionChecker& expressions) {
  return RewriteChecker(rows, names, expressions).check(source);
}

}  // namespace tessera::mdesc
