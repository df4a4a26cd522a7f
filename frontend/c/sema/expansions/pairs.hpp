// The numbers that are made of two. An operator on them becomes operators on their parts, which fold as any
// others do, or a call of libgcc. Each object builds one expression.
#pragma once

#include "frontend/c/sema/expansions/steps.hpp"

namespace tessera::c {

/// libgcc's letter for a floating type.
constexpr char mode_letter(ir::Type type) {
  return type == ir::Type::f32 ? 's' : type == ir::Type::f64 ? 'd' : type == ir::Type::f80 ? 'x' : 't';
}

class WideIntegers : Steps {
 public:
  using Steps::Steps;

  ExprId convert(ExprId operand, Type type);
  ExprId unary(ir::Op op, ExprId operand);
  /// `type` is that of the operands.
  ExprId binary(ir::Op op, Type type, ExprId left, ExprId right);

 private:
  ExprId constant(Type type, WideBits bits);
  ExprId from_float(ExprId operand, Type type);
  ExprId to_float(ExprId operand, Type type);
  ExprId divide(ir::Op op, Type type, ExprId left, ExprId right);
  ExprId shift(ir::Op op, Type type, expr::Pair a, ExprId count);
  ExprId compare(ir::Op op, expr::Pair a, expr::Pair b);
  ExprId cross_product(expr::Pair a, expr::Pair b);
  ExprId product_overflows(expr::Pair a, expr::Pair b);
};

class ComplexNumbers : Steps {
 public:
  using Steps::Steps;

  ExprId convert(ExprId operand, Type type);
  /// `not` gives the conjugate.
  ExprId unary(ir::Op op, ExprId operand);
  /// An operand of arithmetic may have the type of a part instead of `type`.
  ExprId binary(ir::Op op, Type type, ExprId left, ExprId right);

 private:
  expr::Pair operand(ExprId id);
  ExprId quotient(ExprId a, ExprId b);
  expr::Pair product(expr::Pair a, expr::Pair b);
  ExprId multiply_or_divide(ir::Op op, Type type, expr::Pair a, expr::Pair b);
  std::optional<ExprId> fold(ir::Op op, Type type, std::span<const ExprId, 4> parts);
};

}  // namespace tessera::c
