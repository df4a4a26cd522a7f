#pragma once

#include <span>
#include <vector>

#include "frontend/c/sema/expansions/steps.hpp"
#include "frontend/c/sema/expressions/conversions.hpp"

namespace tessera::c {

class Expansion;

/// A built-in function that is no call. Most expand to ordinary operators, and so fold where they can.
struct BuiltinFunction {
  std::string_view name;  ///< Without `__builtin_`, if it has that.
  std::uint8_t argument_count;
  ExprId (*expand)(Expansion& use);
  Type type{};  ///< Of the operands, if it is fixed.
  bool takes_more = false;
};

std::span<const BuiltinFunction> general_builtins();
std::span<const BuiltinFunction> integer_builtins();
std::span<const BuiltinFunction> floating_builtins();
std::span<const BuiltinFunction> atomic_builtins();

/// One use of a built-in function: its arguments, and the steps that lead to its result.
class Expansion : public Analyser, public Steps {
 public:
  struct Site {
    const BuiltinFunction& builtin;
    Location location;
    std::vector<ExprId> arguments;
  };

  Expansion(SharedState& shared, Conversions& conversions, Site site)
      : Analyser(shared),
        Steps(shared.build, site.location),
        conversions_(conversions),
        site_(std::move(site)) {}

  ExprId run();

  using Analyser::info_of;
  using Analyser::integer_constant;
  using Analyser::type_of;
  SharedState& shared() const { return shared_; }
  Conversions& conversions() const { return conversions_; }
  /// `BuiltinFunction::type`
  Type type() const { return site_.builtin.type; }
  ExprId refuse(std::string_view reason) const;

  ExprId unconverted(std::size_t position) const { return site_.arguments[position]; }
  ExprId value(std::size_t position) { return conversions_.value(unconverted(position)); }
  ExprId converted(std::size_t position, Type type);
  /// The address of a `va_list`.
  ExprId argument_list(std::size_t position);

  void evaluate_arguments_from(std::size_t position);

 private:
  Conversions& conversions_;
  Site site_;
};

}  // namespace tessera::c
