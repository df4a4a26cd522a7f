#pragma once

#include "frontend/c/sema/declarations/externals.hpp"
#include "frontend/c/sema/declarations/records.hpp"
#include "frontend/c/sema/expressions/calls.hpp"
#include "frontend/c/sema/initializers/initializers.hpp"
#include "frontend/c/sema/statements/statements.hpp"

namespace tessera::c {

/// Turns each declarator of a declaration into a typedef, an object or a function.
class Declarations : public Analyser {
 public:
  struct Collaborators {
    Declarators& declarators;
    Records& records;
    Externals& externals;
    Conversions& conversions;
    Calls& calls;
    Initializers& initializers;
    Jumps& jumps;
    Statements& statements;
  };

  Declarations(SharedState& shared, Collaborators with) : Analyser(shared), with_(with) {}

  /// For specifiers with no declarator.
  void declare_nothing(Declaration& declaration);
  void declare(Declaration& declaration);
  void begin_initialized(Declaration& declaration);
  void finish_initialized(Declaration& declaration);
  bool is_inferred(Declaration& declaration) { return declaration.specifiers.is_inferred; }
  void declare_inferred(Declaration& declaration, ExprId value);
  /// Checks the first clause of a `for`, and adds its statements.
  void add_loop_declaration(List<StmtId>& items, const Declaration& declaration);
  /// `message` is none if there is none.
  void assert_statically(const Token& keyword, ExprId condition, ExprId message);

  /// Reports the specifiers that no function can have.
  void check_function(const Specifiers& specifiers, const Declared& declared) const;

 private:
  Declared apply_declarator(Declaration& declaration);
  InitializedObject introduce(Declaration& declaration, bool has_initializer);
  InitializedObject introduce_object(Declaration& declaration, Declared declared, bool has_initializer);
  void define_type(const Specifiers& specifiers, const Declared& declared);
  GlobalId declare_external(const Specifiers& specifiers, const Declared& declared, bool has_initializer);
  GlobalId define_static(const Specifiers& specifiers, const Declared& declared);
  LocalId define_automatic(Declaration& declaration, const Declared& declared);
  bool check_object(const Specifiers& specifiers, const Declared& declared, bool has_initializer) const;
  void start_lifetime(Declaration& declaration);
  void run(Declaration& declaration, const Stmt::Node& node);

  Collaborators with_;
};

}  // namespace tessera::c
