// The expressions of a random module.
#pragma once

#include <random>

#include "ir/builder.hpp"
#include "ir/terminal.hpp"

namespace tessera::testing {

using namespace ir;

inline std::vector<TypedOperator> arithmetic_giving(Type type) {
  std::vector<TypedOperator> operators;
  for (Terminal terminal = 0; terminal < terminal_count; ++terminal) {
    const TypedOperator typed = split(terminal);
    const bool is_arithmetic =
        info(typed.op).typing == Typing::uniform || is_comparison(typed.op) || is_conversion(typed.op);
    if (is_arithmetic && !has(typed.op, tree_only) && !has(typed.op, optional) &&
        accepts(typed.op, typed.type, typed.source) && typed.result() == type) {
      operators.push_back(typed);
    }
  }
  return operators;
}

class ValueMaker {
 protected:
  /// Of each slot, and of each part of the global memory.
  static constexpr unsigned area_size = 32;
  static constexpr unsigned area_count = 3;

  struct Variable {
    VariableId id;
    Type type;
  };

  ValueMaker(Module& module, unsigned seed) : module_(module), build_(module), random_(seed) {
    for (const Type type : value_types) {
      operators_[index(type)] = arithmetic_giving(type);
      std::erase_if(operators_[index(type)],
                    [&](TypedOperator op) { return lacks(op.type) || lacks(op.source); });
    }
    memory_ = module.symbols.add({"memory"});
    window_ = module.symbols.add({"window"});
    module.data.push_back({.symbol = memory_, .size = area_count * area_size, .alignment = 16});
    module.data.push_back({.symbol = window_, .size = 8, .alignment = 8});
  }

  unsigned below(std::size_t limit) { return random_() % limit; }
  bool lacks(Type type) const { return type == Type::f80 && module_.layout.long_double != type; }
  Type any_type() {
    const Type type = value_types[below(3) == 0 ? below(value_types.size()) : 2 + below(2)];
    return lacks(type) ? Type::f128 : type;
  }
  Value with(Op op, Value a, std::int64_t number) {
    return build_.binary(op, a, build_.integer(build_.type_of(a), number));
  }

  void add_variable(Value value) {
    variables_.push_back({build_.new_variable(build_.type_of(value)), build_.type_of(value)});
    build_.set(variables_.back().id, value);
  }

  /// Machines differ in the bits of the NaNs that they make.
  Value without_nan(Value value) {
    return build_.select(build_.binary(Op::eq, value, value), value,
                         build_.floating(build_.type_of(value), 7));
  }

  Value as_word(Value value) {
    const Type type = build_.type_of(value);
    if (is_integer(type)) return build_.resize(Type::i64, value, true);
    if (type != Type::f64)
      value = build_.convert(type == Type::f32 ? Op::fext : Op::ftrunc, Type::f64, value);
    return build_.convert(Op::bitcast, Type::i64, without_nan(value));
  }

  Value constant(Type type) {
    const std::int64_t power = std::uint64_t{1} << below(64);
    const std::array<std::uint64_t, 6> choices{below(10),
                                               -std::uint64_t{below(200)},
                                               random_(),
                                               static_cast<std::uint64_t>(power),
                                               static_cast<std::uint64_t>(power) - 1,
                                               0};
    const std::int64_t number = choices[below(choices.size())];
    return is_float(type) ? build_.floating(type, static_cast<WidestFloat>(number) / 4)
                          : build_.integer(type, number);
  }

  Value leaf(Type type) {
    for (int tries = 0; tries < 4 && !variables_.empty(); ++tries) {
      const Variable& variable = variables_[below(variables_.size())];
      if (variable.type == type) return build_.get(variable.id);
      if (kept_.empty()) continue;
      const Value shared = kept_[below(kept_.size())];
      if (build_.type_of(shared) == type) return shared;
    }
    return constant(type);
  }

  Value area() {
    if (!slots_.empty() && below(2) == 0) return build_.address_of(slots_[below(slots_.size())]);
    if (below(3) == 0) return build_.load(Type::i64, build_.address_of(window_));
    return build_.offset(build_.address_of(memory_), area_size * below(area_count));
  }

  /// A place in an area, aligned to its size.
  Value address(unsigned size, int depth) {
    const Value start = area();
    const unsigned count = area_size / size;
    if (!has_indexing_ || below(2) == 0) return build_.offset(start, size * below(below(2) == 0 ? count : 2));
    const Value distance = with(Op::mul, with(Op::bit_and, value(Type::i64, depth), count - 1), size);
    if (below(3) != 0) return build_.binary(Op::add, start, distance);
    const Value last = build_.offset(start, area_size - size);
    return build_.binary(Op::add, last, build_.unary(Op::neg, distance));
  }

  /// In either order, and now and then with a byte out of place.
  Value joined_bytes(Type type) {
    const Value start = build_.offset(area(), below(8));
    const unsigned count = std::min(byte_width(type), 2U << below(3));
    const bool rises = below(2) == 0;
    Value whole = build_.integer(type, 0);
    for (unsigned number = 0; number < count; ++number) {
      const unsigned offset = below(16) == 0 ? below(8) : rises ? number : count - 1 - number;
      const Value byte =
          build_.resize(type, build_.load(Type::i8, build_.offset(start, offset)), below(16) == 0);
      whole = build_.binary(below(4) == 0 ? Op::add : Op::bit_or, whole, with(Op::shl, byte, 8 * number));
    }
    return whole;
  }

  Value value(Type type, int depth) {
    if (depth <= 0 || below(8) == 0) return leaf(type);
    if (below(60) == 0 && is_integer(type)) return joined_bytes(type);
    if (below(6) == 0 && bit_width(type) <= 64)
      return build_.load(type, address(byte_width(type), depth - 1));
    if (below(10) == 0) {
      const Value condition = value(Type::i32, depth - 1);
      const Value if_true = value(type, depth - 1);
      return build_.select(condition, if_true, value(type, depth - 1));
    }
    const std::vector<TypedOperator>& operators = operators_[index(type)];
    // The first are the common ones: add, sub and mul.
    return operation(operators[below(below(3) == 0 ? 3 : operators.size())], depth - 1);
  }

  Value operation(TypedOperator typed, int depth) {
    const Type source = typed.operand(0, Type::i64);
    Value a = value(source, depth);
    if (typed.op == Op::clz || typed.op == Op::ctz) a = with(Op::bit_or, a, 16);
    if (typed.op == Op::bitcast && is_float(source)) a = without_nan(a);
    if (typed.op == Op::ftoi || typed.op == Op::ftou) a = within_range(a, typed);
    if (is_conversion(typed.op)) return build_.convert(typed.op, typed.type, a);
    if (info(typed.op).operand_count == 1) return build_.unary(typed.op, a);

    Value b = value(source, depth);
    if (typed.op == Op::shl || typed.op == Op::shr || typed.op == Op::sar) {
      b = with(Op::bit_and, b, bit_width(source) - 1);
    } else if (has(typed.op, partial) && is_integer(source)) {
      b = with(Op::bit_and, with(Op::bit_or, b, 1), -3);
    }
    return build_.binary(typed.op, a, b);
  }

  Value within_range(Value a, TypedOperator conversion) {
    const bool is_signed = conversion.op == Op::ftoi;
    const WidestFloat limit = __int128{1} << (bit_width(conversion.type) - (is_signed ? 1 : 0));
    const Value below_limit = build_.binary(Op::lt, a, build_.floating(conversion.source, limit));
    const Value above_least =
        build_.binary(Op::gt, a, build_.floating(conversion.source, is_signed ? -limit : 0));
    return build_.select(build_.binary(Op::bit_and, below_limit, above_least), a,
                         build_.floating(conversion.source, 3));
  }

  Module& module_;
  Builder build_;
  std::mt19937_64 random_;
  std::array<std::vector<TypedOperator>, type_count> operators_;
  SymbolId memory_;
  SymbolId window_;  ///< It holds the address of an area, which may be a caller's slot.
  std::vector<SlotId> slots_;
  bool has_indexing_ = true;  ///< An index keeps a slot from being split.
  std::vector<Variable> variables_;
  std::vector<Value> kept_;
};

}  // namespace tessera::testing
