#pragma once

#include "frontend/c/sema/expansions/steps.hpp"
#include "frontend/c/sema/expressions/conversions.hpp"

namespace tessera::c {

/// An `asm` statement while its operands are read.
struct Assembly {
  ExprId inputs = ExprId::none;   ///< Evaluates them, and the places of the outputs.
  std::vector<ExprId> outputs{};  ///< Their lvalues.
  ExprId results = ExprId::none;  ///< Assigns those that start with a value.
};

/// `asm` statements. Only one with no instructions is supported: it copies tied inputs to their outputs.
/// Its operands pass through volatile temporaries, around a barrier, so the optimiser learns nothing of them.
class AssemblyStatements : public Analyser {
 public:
  AssemblyStatements(SharedState& shared, Conversions& conversions)
      : Analyser(shared), conversions_(conversions) {}

  void require_empty(ExprId instructions);
  void add_output(Assembly& assembly, ExprId constraint, ExprId operand);
  void add_input(Assembly& assembly, ExprId constraint, ExprId operand);
  StmtId finish(const Token& keyword, const Assembly& assembly);

 private:
  std::string_view text_of_string(ExprId string) const {
    return build_.string_of(string)->image.bytes().c_str();
  }

  bool expose_address(Steps& steps, std::string_view constraint, ExprId operand) const;
  void pass(Assembly& assembly, Steps& steps, ExprId value, ExprId output) const;

  Conversions& conversions_;
};

}  // namespace tessera::c
