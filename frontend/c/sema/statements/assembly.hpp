#pragma once

#include "frontend/c/sema/expressions/conversions.hpp"

namespace tessera::c {

/// An `asm` statement while its operands are read.
struct Assembly {
  ExprId inputs = ExprId::none;   ///< Evaluates them.
  std::vector<ExprId> outputs{};  ///< Each an lvalue, or the assignment of its tied input.
};

/// `asm` statements. Only one with no instructions is supported: it copies tied inputs to their outputs.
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

  Conversions& conversions_;
};

}  // namespace tessera::c
