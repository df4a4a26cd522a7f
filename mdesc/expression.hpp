// The checked form of the language of guards and actions.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tessera::mdesc {

struct ValueType {
  enum Kind : std::uint8_t {
    integer,
    text,
    reg,
    symbol,
    label,
    record,
    code,     ///< Instructions.
    bytes,    ///< A part of an instruction's encoding.
    nothing,  ///< No instructions, or no bytes.
  };

  Kind kind = integer;
  std::uint32_t record_id = 0;

  bool is_output() const { return kind == code || kind == bytes || kind == nothing; }
  auto operator<=>(const ValueType&) const = default;  // NOLINT(modernize-use-nullptr): the 0 is implicit.
};

/// An operator or a built-in function on integers. It is `function_name` in support/arithmetic.hpp.
struct Primitive {
  std::string_view spelling;
  unsigned operand_count;
  int precedence;
  std::string_view function_name;
  std::int64_t (*apply)(std::int64_t, std::int64_t);
};

const Primitive* find_primitive(std::string_view spelling, unsigned operand_count);
std::vector<std::string_view> primitive_names();

struct Expression {
  enum class Kind : std::uint8_t {
    number,
    characters,
    local,  ///< Parameter or operand number `number`.
    reg,    ///< Register number `number`.
    zero,   ///< The value of a field that was left out, or `nothing`.
    primitive,
    conditional,
    call,       ///< Of `Grammar::functions[number]`.
    service,    ///< The printer's or encoder's member function `text`.
    construct,  ///< A record, with an operand for each field.
    member,     ///< Field `text` of a record or a register.
    element,    ///< Of the operands after the first, the one that the first selects.
    spell,      ///< The assembly text of an integer, a register, a symbol or a label.
    join,
    sequence,
    instruction,  ///< Its text, then its encoding if it has one.
  };

  Kind kind = Kind::zero;
  ValueType type{ValueType::nothing};
  std::vector<Expression> operands{};
  std::int64_t number = 0;
  std::string text{};
  const Primitive* primitive = nullptr;

  bool operator==(const Expression&) const = default;
};

/// A `def`, for one list of argument types.
struct Function {
  std::string name;
  std::vector<ValueType> parameters;
  Expression body;
  std::size_t expanded_size;
};

/// Calls `visit` on the expression and on all that it contains, but not on the bodies of what it calls.
template <class Node, class Visit>
void for_each_part(Node& expression, const Visit& visit) {
  visit(expression);
  for (Node& operand : expression.operands) for_each_part(operand, visit);
}

/// How many parts the expression would have with each call replaced by its body.
std::size_t expanded_size(const Expression& expression, std::span<const Function> functions);
/// Whether it uses the built-in function outside any `enc`.
bool prints_with(std::string_view service, const Expression& expression, std::span<const Function> functions);
/// Whether the expression uses only integers, so that `evaluate` can compute it.
bool is_arithmetic(const Expression& expression, std::span<const Function> functions);
std::int64_t evaluate(const Expression& expression, std::span<const Function> functions,
                      std::span<const std::int64_t> locals = {});

}  // namespace tessera::mdesc
