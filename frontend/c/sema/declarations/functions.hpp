#pragma once

#include "frontend/c/sema/declarations/declarations.hpp"
#include "frontend/c/sema/expressions/calls.hpp"

namespace tessera::c {

/// Function definitions: their parameters, in either style, and the life of their trees.
class Functions : public Analyser {
 public:
  /// The scope of the parameters and the body of the function that `begin` has announced.
  class Body {
   public:
    using Owner = Functions;

    Body(Functions& owner, const Token& next) : owner_(owner), scope_(owner.scopes_, next) { owner.enter(); }
    Body(const Body&) = delete;
    ~Body() { owner_.shared_.function = {}; }

   private:
    Functions& owner_;
    Scopes::Inner scope_;
  };

  struct Collaborators {
    Declarators& declarators;
    Records& records;
    Externals& externals;
    Declarations& declarations;
    Calls& calls;
    Jumps& jumps;
    Statements& statements;
    FunctionSink& sink;
  };

  Functions(SharedState& shared, Collaborators with) : Analyser(shared), with_(with) {}

  /// Whether a definition follows the current declarator. If so, it declares the function.
  bool begin(Declaration& declaration, const Token& next);
  void declare_old_style_parameter(Specifiers& specifiers, const Declarator& declarator);
  void begin_body();
  void finish(List<StmtId> items, const Token& next);

  /// Frees the storage of the declaration at file scope that has just ended, for the next to use.
  void recycle();

 private:
  void enter();
  void receive_old_style_parameters();
  Type incoming_type(const Local& parameter, std::size_t position) const;
  void add_to_prologue(ExprId expression);
  void emit_private_copy();

  Collaborators with_;
  FunctionDefinition definition_;
  Derivation parameter_list_;
  List<StmtId> prologue_;
  Tree::Mark kept_;  ///< What precedes it belongs to inline functions.
};

}  // namespace tessera::c
