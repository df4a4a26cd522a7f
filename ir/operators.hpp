#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/type.hpp"

namespace tessera::ir {

enum class Op : std::uint8_t {
#define OPERATOR(identifier, ...) identifier,
#include "ir/operators.def"
#undef OPERATOR
};

/// How the types of an operator's result and operands hang together. T is one of the operator's `types`.
enum class Typing : std::uint8_t {
  result,       ///< () -> T
  consume,      ///< (T)
  uniform,      ///< (T...) -> T
  compare,      ///< (T, T) -> i32
  choice,       ///< (integer, T, T) -> T
  widen,        ///< (a narrower type of T's kind) -> T
  narrow,       ///< (a wider type of T's kind) -> T
  cross,        ///< (a type of the other kind) -> T
  reinterpret,  ///< (the type of the other kind and the same width) -> T
  load,         ///< (address) -> T
  store,        ///< (address, T)
  exchange,     ///< (address, T, T) -> T
  addresses,    ///< (address...) -> T, if there is a T
  test,         ///< (integer)
  call,         ///< (address) -> what the signature says
};

enum class Types : std::uint8_t { nothing, integer, floating, any, address };

enum Properties : std::uint16_t {
  pure = 0,
  commutative = 1 << 0,
  partial = 1 << 1,  ///< Undefined on some inputs.
  pinned = 1 << 2,   ///< Its value depends on where it stands.
  effect = 1 << 3,   ///< It runs even if nothing uses its value.
  reads = 1 << 4,
  writes = 1 << 5 | effect,
  terminator = 1 << 6 | effect,
  has_list = 1 << 7,   ///< It has further operands in `Function::lists`.
  ir_only = 1 << 8,    ///< The back end lowers it; no description sees it.
  optional = 1 << 10,  ///< It has no fallback. The optimiser makes it where the description has a rule.
  tree_only = 1 << 9,  ///< Only descriptions see it.
};

struct OperatorInfo {
  std::string_view name;
  std::uint8_t operand_count;
  Typing typing;
  Types types;
  std::uint16_t properties;
};

inline constexpr std::array operator_table{
#define OPERATOR(identifier, name, operands, typing, types, properties) \
  OperatorInfo{name, operands, Typing::typing, Types::types, properties},
#include "ir/operators.def"
#undef OPERATOR
};
inline constexpr unsigned operator_count = operator_table.size();

constexpr const OperatorInfo& info(Op op) {
  return operator_table[index(op)];
}

constexpr bool has(Op op, Properties properties) {
  return (info(op).properties & properties) == properties;
}

constexpr bool is_comparison(Op op) {
  return info(op).typing == Typing::compare;
}

constexpr bool is_conversion(Op op) {
  const Typing typing = info(op).typing;
  return typing == Typing::widen || typing == Typing::narrow || typing == Typing::cross ||
         typing == Typing::reinterpret;
}

/// Whether the operator's T is the type of an operand and not that of its result.
constexpr bool is_typed_by_operand(Op op) {
  const Typing typing = info(op).typing;
  return typing == Typing::compare || typing == Typing::store || typing == Typing::consume;
}

/// Whether `op` exists with this T and, for a conversion, this operand type.
constexpr bool accepts(Op op, Type type, Type source = Type::none) {
  switch (info(op).types) {
    case Types::nothing: return type == Type::none && source == Type::none;
    case Types::integer:
    case Types::address:
      if (!is_integer(type)) return false;
      break;
    case Types::floating:
      if (!is_float(type)) return false;
      break;
    case Types::any:
      if (type == Type::none) return false;
      break;
  }
  if (is_conversion(op) == (source == Type::none)) return false;
  const bool same_kind = is_float(type) == is_float(source);
  switch (info(op).typing) {
    case Typing::widen: return same_kind && bit_width(source) < bit_width(type);
    case Typing::narrow: return same_kind && bit_width(source) > bit_width(type);
    case Typing::cross: return !same_kind;
    case Typing::reinterpret: return !same_kind && bit_width(source) == bit_width(type);
    default: return true;
  }
}

/// The operator that gives the same result with the two operands exchanged.
constexpr std::optional<Op> swapped(Op op) {
  switch (op) {
    case Op::lt: return Op::gt;
    case Op::le: return Op::ge;
    case Op::gt: return Op::lt;
    case Op::ge: return Op::le;
    case Op::ult: return Op::ugt;
    case Op::ule: return Op::uge;
    case Op::ugt: return Op::ult;
    case Op::uge: return Op::ule;
    default: return has(op, commutative) ? std::optional(op) : std::nullopt;
  }
}

/// The comparison that holds exactly when `op` does not. NaN leaves the order of floats without one.
constexpr std::optional<Op> negated(Op op, Type operand_type) {
  if (op == Op::eq) return Op::ne;
  if (op == Op::ne) return Op::eq;
  if (is_float(operand_type)) return std::nullopt;
  switch (op) {
    case Op::lt: return Op::ge;
    case Op::le: return Op::gt;
    case Op::gt: return Op::le;
    case Op::ge: return Op::lt;
    case Op::ult: return Op::uge;
    case Op::ule: return Op::ugt;
    case Op::ugt: return Op::ule;
    case Op::uge: return Op::ult;
    default: return std::nullopt;
  }
}

constexpr std::optional<Op> find_operator(std::string_view name) {
  for (unsigned op = 0; op < operator_count; ++op) {
    if (operator_table[op].name == name) return static_cast<Op>(op);
  }
  return std::nullopt;
}

}  // namespace tessera::ir
