#pragma once

#include <span>
#include <vector>

#include "frontend/c/sema/expressions/conversions.hpp"

namespace tessera::c {

class Expansion;

/// A built-in function that is no call. Most expand to ordinary operators, and so fold where they can.
struct BuiltinFunction {
  std::string_view name;  ///< Without the prefix.
  std::uint8_t argument_count;
  ExprId (*expand)(Expansion& use);
  Type type{};  ///< Of the operands, if it is fixed.
  bool takes_more = false;
};

std::span<const BuiltinFunction> general_builtins();
std::span<const BuiltinFunction> integer_builtins();
std::span<const BuiltinFunction> floating_builtins();

/// One use of a built-in function: its arguments, and shorthands to build its result with. They all give an
/// invalid expression if an operand is one.
class Expansion : public Analyser {
 public:
  struct Site {
    const BuiltinFunction& builtin;
    Location location;
    std::vector<ExprId> arguments;
  };

  Expansion(SharedState& shared, Conversions& conversions, Site site)
      : Analyser(shared), conversions_(conversions), site_(std::move(site)) {}

  ExprId run();

  using Analyser::info_of;
  using Analyser::integer_constant;
  using Analyser::type_of;
  SharedState& shared() const { return shared_; }
  TypeTable& types() const { return types_; }
  TreeBuilder& build() const { return build_; }
  Location location() const { return site_.location; }
  /// `BuiltinFunction::type`
  Type type() const { return site_.builtin.type; }
  ExprId refuse(std::string_view reason) const;

  ExprId unconverted(std::size_t position) const { return site_.arguments[position]; }
  ExprId value(std::size_t position) { return conversions_.value(unconverted(position)); }
  ExprId converted(std::size_t position, Type type);
  /// The address of a `va_list`.
  ExprId argument_list(std::size_t position);

  /// Has the expression evaluated before the result.
  void evaluate(ExprId id) { setup_ = build_.after(setup_, id); }
  void evaluate_arguments_from(std::size_t position);
  /// Has the value computed before the result, and gives an expression that repeats it.
  ExprId saved(ExprId value);

  ExprId number(Type type, std::int64_t value) { return build_.integer(type, value, location()); }
  ExprId nothing() { return build_.convert(number(int_type, 0), void_type); }
  ExprId apply(ir::Op op, ExprId operand);
  ExprId apply(ir::Op op, ExprId left, ExprId right);
  ExprId choose(ExprId condition, ExprId if_true, ExprId if_false);

 private:
  Conversions& conversions_;
  Site site_;
  ExprId setup_ = ExprId::none;
};

}  // namespace tessera::c
