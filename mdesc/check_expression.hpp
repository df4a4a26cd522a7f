#pragma once

#include <map>
#include <set>

#include "mdesc/grammar.hpp"
#include "mdesc/names.hpp"

namespace tessera::mdesc {

/// Resolves names and finds types. A `def` is checked, and added to the grammar, once for each list of
/// argument types that it is called with. Every function throws `Mistake`.
class ExpressionChecker {
 public:
  ExpressionChecker(const Names& names, Grammar& grammar) : names_(names), grammar_(grammar) {}

  Expression check(const syntax::Expression& source, const Scope& scope, ValueType wanted);
  /// Like `check`, but instructions may come before the value.
  Expression check_action(const syntax::Expression& source, const Scope& scope, ValueType wanted);
  Expression check_arithmetic(const syntax::Expression& source, const Scope& scope);
  std::int64_t constant(const syntax::Expression& source, const Scope& scope = {});

  /// The first instruction without `enc`, if there is one.
  Location first_unencoded() const { return first_unencoded_; }

 private:
  Expression infer(const syntax::Expression& source, const Scope& scope);
  Expression name(const syntax::Expression& source, const Scope& scope);
  Expression primitive(const Primitive& primitive, const syntax::Expression& source, const Scope& scope);
  Expression call(const syntax::Expression& source, const Scope& scope);
  Expression construct(unsigned record, const syntax::Expression& source, const Scope& scope);
  Expression field(const syntax::Expression& source, const Scope& scope);
  Expression element(const syntax::Expression& source, const Scope& scope);
  Expression conditional(const syntax::Expression& source, const Scope& scope);
  Expression sequence(const syntax::Expression& source, const Scope& scope);
  Expression instruction(const syntax::Expression& source, const Scope& scope);
  Expression string(const syntax::Expression& source, const Scope& scope);
  Expression spell(Expression value, Location location);

  Expression instantiate(const syntax::Word& name, const syntax::Expression& body, const Scope& scope,
                         std::vector<Expression> arguments);
  Expression convert(Expression value, ValueType wanted, Location location) const;
  std::string describe(ValueType type) const;

  const Names& names_;
  Grammar& grammar_;
  std::map<std::pair<const syntax::Expression*, std::vector<ValueType>>, unsigned> instances_;
  std::set<const syntax::Expression*> open_bodies_;
  Location first_unencoded_ = Location::none;
};

inline Expression local(unsigned number, ValueType type) {
  return {.kind = Expression::Kind::local, .type = type, .number = number};
}

inline Expression literal(std::int64_t number) {
  return {.kind = Expression::Kind::number, .type = {ValueType::integer}, .number = number};
}

/// The condition that a leaf has this value.
inline Expression leaf_equals(std::int64_t number) {
  return {.kind = Expression::Kind::primitive,
          .type = {ValueType::integer},
          .operands = {local(0, {ValueType::integer}), literal(number)},
          .primitive = find_primitive("==", 2)};
}

}  // namespace tessera::mdesc
