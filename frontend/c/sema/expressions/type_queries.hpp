#pragma once

#include <vector>

#include "frontend/c/sema/expressions/conversions.hpp"

namespace tessera::c {

/// A `_Generic` while its associations are read.
struct GenericSelection {
  ExprId controlling = ExprId::none;
  std::vector<Type> listed{};
  ExprId chosen = ExprId::none;
  ExprId fallback = ExprId::none;
};

/// The operators that ask about a type, and for the most part do not evaluate their operands.
class TypeQueries : public Analyser {
 public:
  TypeQueries(SharedState& shared, Conversions& conversions) : Analyser(shared), conversions_(conversions) {}

  /// `op` is `sizeof` or `_Alignof`.
  ExprId measure_type(const Token& op, const TypeName& name);
  ExprId measure_expression(const Token& op, ExprId operand);
  TypeName type_of_expression(ExprId operand);
  ExprId types_compatible(const TypeName& a, const TypeName& b);
  ExprId choose(ExprId condition, ExprId if_true, ExprId if_false);

  /// An object at address 0, in which `__builtin_offsetof` designates a member.
  ExprId object_at_zero(const TypeName& name);
  ExprId offset_of(ExprId member);

  void control(GenericSelection& selection, ExprId controlling);
  void associate(GenericSelection& selection, const TypeName& name, ExprId result);
  void associate_default(GenericSelection& selection, const Token& keyword, ExprId result);
  ExprId select(const Token& keyword, const GenericSelection& selection);

 private:
  bool refuse_bit_field(ExprId operand, TokenKind op) const;
  std::uint32_t declared_alignment(ExprId operand) const;

  Conversions& conversions_;
};

}  // namespace tessera::c
