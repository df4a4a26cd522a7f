#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "ir/operators.hpp"

namespace tessera::ir {

/// An operator with its types, as a matcher sees it. A description's own operators follow `terminal_count`.
using Terminal = std::uint16_t;

/// Each operator's terminals are consecutive.
inline constexpr auto first_terminals = [] {
  std::array<Terminal, operator_count + 1> firsts{};
  for (unsigned op = 0; op < operator_count; ++op) {
    firsts[op + 1] = firsts[op] + (is_conversion(static_cast<Op>(op)) ? type_count * type_count : type_count);
  }
  return firsts;
}();
inline constexpr Terminal terminal_count = first_terminals.back();

/// `type` is the T of the operator table; only a conversion has a `source`.
constexpr Terminal terminal(Op op, Type type = Type::none, Type source = Type::none) {
  return first_terminals[index(op)] + index(type) + index(source) * type_count;
}

struct TypedOperator {
  Op op;
  Type type;
  Type source;

  constexpr Terminal terminal() const { return ir::terminal(op, type, source); }

  /// As descriptions write it.
  std::string spelling() const {
    std::string text(info(op).name);
    for (const Type suffix : {type, source}) {
      if (suffix != Type::none) text.append(".").append(name(suffix));
    }
    return text;
  }

  constexpr Type result() const {
    if (is_comparison(op)) return Type::i32;
    return is_typed_by_operand(op) ? Type::none : type;
  }

  /// `none` where any integer type will do.
  constexpr Type operand(unsigned position, Type pointer) const {
    if (is_conversion(op)) return source;
    switch (info(op).typing) {
      case Typing::choice: return position == 0 ? Type::none : type;
      case Typing::exchange:
      case Typing::store: return position == 0 ? pointer : type;
      case Typing::load:
      case Typing::addresses:
      case Typing::call: return pointer;
      default: return type;
    }
  }
};

inline constexpr auto terminal_operators = [] {
  std::array<std::uint8_t, terminal_count> operators{};
  for (unsigned op = 0; op < operator_count; ++op) {
    std::fill(operators.begin() + first_terminals[op], operators.begin() + first_terminals[op + 1], op);
  }
  return operators;
}();

/// `terminal` is less than `terminal_count`.
constexpr TypedOperator split(Terminal terminal) {
  const unsigned op = terminal_operators[terminal];
  const unsigned types = terminal - first_terminals[op];
  return {static_cast<Op>(op), static_cast<Type>(types % type_count), static_cast<Type>(types / type_count)};
}

}  // namespace tessera::ir
