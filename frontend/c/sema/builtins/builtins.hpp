#pragma once

#include "frontend/c/sema/builtins/expansion.hpp"
#include "frontend/c/sema/expressions/calls.hpp"

namespace tessera::c {

/// What `__has_builtin` answers.
bool supports_builtin(std::string_view name);

/// Finds and expands the built-in functions that are no calls.
class BuiltinFunctions : public Analyser {
 public:
  BuiltinFunctions(SharedState& shared, Conversions& conversions, Calls& calls);

  /// Whether the next token names one.
  bool is_next(const Token* next) const { return next->kind == TokenKind::identifier && find(next->name); }
  ExprId call(const Token& name, List<ExprId> arguments);
  ExprId next_argument(ExprId list, const TypeName& name);

 private:
  const BuiltinFunction* find(Name name) const;
  bool means_library_function(Name name) const;

  Conversions& conversions_;
  Calls& calls_;
  /// The names that are built in even without the prefix.
  std::array<Name, 4> plain_names_;
};

}  // namespace tessera::c
