#include "codegen/lower/expansion.hpp"

#include <fmt/core.h>

#include "codegen/lower/rewriter.hpp"
#include "codegen/lower/splitting.hpp"
#include "codegen/lower/substitutes.hpp"

namespace tessera::codegen {
namespace {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

ir::TypedOperator typed(const Node& node) {
  return {node.op, node.operator_type(), is_conversion(node.op) ? node.source : Type::none};
}

/// The operator whose overflow `op` tests.
std::optional<Op> checked_operator(Op op) {
  switch (op) {
    case Op::add_overflows: return Op::add;
    case Op::sub_overflows: return Op::sub;
    case Op::mul_overflows:
    case Op::umul_overflows: return Op::mul;
    default: return std::nullopt;
  }
}

/// libgcc's name for a type.
std::string_view mode(Type type) {
  constexpr std::array<std::string_view, ir::type_count> modes{"",   "qi", "hi", "si", "di",
                                                               "sf", "df", "xf", "tf"};
  return modes[index(type)];
}

unsigned precision(Type type) {
  return type == Type::f32 ? 24 : type == Type::f64 ? 53 : type == Type::f80 ? 64 : 113;
}

/// The stem of libgcc's name for an operator on integers, if it has one.
std::string_view routine_stem(Op op) {
  switch (op) {
    case Op::mul: return "mul";
    case Op::div: return "div";
    case Op::rem: return "mod";
    case Op::udiv: return "udiv";
    case Op::urem: return "umod";
    case Op::shl: return "ashl";
    case Op::shr: return "lshr";
    case Op::sar: return "ashr";
    default: return "";
  }
}

bool is_legal(const Node& node, const Target& target, Coverage& coverage) {
  if (!is_arithmetic(node.op)) return !node.access.is_unaligned || target.allows_unaligned_access;
  const ir::TypedOperator op = typed(node);
  return coverage.covers(op) || is_done_in_parts(target, op) || has_substitute(op, target, coverage);
}

class Expander final : public Rewriter {
 public:
  Expander(ir::Function& function, const Target& target, Coverage& coverage, Symbols& symbols)
      : Rewriter(function, symbols), target_(target), coverage_(coverage) {}

 private:
  void replace(const Node& old) override {
    Node node = old;
    for (unsigned position = 0; position < info(node.op).operand_count; ++position) {
      node.in[position] = index(renamed_[node.operand(position)]);
    }
    if (has(node.op, ir::has_list)) {
      for (Value& value : std::span(function_.lists).subspan(node.list_start(), node.list_size()))
        value = renamed_[value];
    }
    if (node.op == Op::multiway && is_split(target_, type_of(node.operand(0))))
      node.in[0] = index(narrow_switch(node));
    renamed_.add(make(node));
  }

  Value make(const Node& node) override {
    if (is_legal(node, target_, coverage_)) return Rewriter::make(node);
    if (!is_arithmetic(node.op)) return access_unaligned(node);
    const Value a = node.operand(0);
    const Value b = info(node.op).operand_count > 1 ? node.operand(1) : Value::none;
    if (is_shift(node.op) && integer_of(b) && shifts_by_constants(node.op, node.type)) {
      const bool moves = *integer_of(b) > 0 && *integer_of(b) < bit_width(node.type);
      return moves ? Rewriter::make(node) : a;
    }
    const Value result = is_float(node.type) || is_float(type_of(a)) ? on_floats(node.op, node.type, a, b)
                                                                     : on_integers(node.op, a, b);
    if (result != Value::none) return result;
    throw UncoveredOperator(typed(node));
  }

  /// Copies the bytes to or from a place that is aligned.
  Value access_unaligned(const Node& node) {
    const Type type = node.operator_type();
    const Value slot = new_slot(type);
    const auto copy = [&](Value to, Value from) {
      const Value size = integer(layout_.pointer, byte_width(type));
      return make({.op = Op::copy_memory, .in = {index(to), index(from), index(size)}});
    };
    if (node.op == Op::store) {
      store(slot, node.operand(1));
      return copy(node.operand(0), slot);
    }
    copy(slot, node.operand(0));
    return load(type, slot);
  }

  /// Numbers the cases anew, and gives an i32 that chooses among them.
  Value narrow_switch(const Node& node) {
    const std::span<ir::Case> cases = std::span(function_.cases).subspan(node.list_start(), node.list_size());
    const Value value = node.operand(0);
    Value chosen = integer(Type::i32, -1);
    if (cases.empty()) return chosen;

    const std::uint64_t least = cases.front().low;
    if (const std::uint64_t range = cases.back().high - least; range <= INT32_MAX) {
      for (ir::Case& item : cases) {
        item.low -= least;
        item.high -= least;
      }
      const Value position = with(Op::sub, value, least);
      const Value is_within = with(Op::ule, position, range);
      return select(is_within, convert(Op::trunc, Type::i32, position), chosen);
    }
    for (ir::Case& item : cases) {
      const std::uint64_t low = item.low;
      const Value matches = with(Op::ule, with(Op::sub, value, low), item.high - low);
      item.low = item.high = &item - cases.data();
      chosen = select(matches, integer(Type::i32, item.low), chosen);
    }
    return chosen;
  }

  // Building blocks

  Value power_of_two(Type type, unsigned exponent) {
    return constant(type, ir::float_bits(type, static_cast<ir::WidestFloat>(__int128{1} << exponent)));
  }

  Value call(const std::string& name, Type result, Value a, Value b) {
    ir::Signature signature{{{type_of(a)}}, {{result}}};
    if (b != Value::none) signature.parameters.push_back({type_of(b)});
    const Type pointer = layout_.pointer;
    const Value callee = make({.op = Op::symbol, .type = pointer, .in = {0, index(symbols_.routine(name))}});
    const std::uint32_t start = function_.lists.size() + 1;
    function_.lists.insert(function_.lists.end(), {static_cast<Value>(symbols_.signature(signature)), a, b});
    const std::uint32_t count = signature.parameters.size();
    return make({.op = Op::call, .type = result, .in = {index(callee), start, count}});
  }

  /// The next integer type that the machine holds and that is no narrower than `int`, or `none`.
  Type wider_than(Type type) const {
    for (const Type wider : {Type::i16, Type::i32, Type::i64}) {
      const bool is_wide = bit_width(wider) > bit_width(type) && bit_width(wider) >= bit_width(layout_.c_int);
      if (is_wide && target_.holds(wider)) return wider;
    }
    return Type::none;
  }

  Value extend(Op user, Type type, Value a) {
    if (const auto known = integer_of(a))
      return integer(type, reads_sign(user) ? *known : zero_extend(*known, bit_width(type_of(a))));
    return convert(reads_sign(user) ? Op::sext : Op::zext, type, a);
  }

  // Integers

  Value on_integers(Op op, Value a, Value b) {
    const Type type = type_of(a);
    if (is_conversion(op)) return Value::none;
    if (op == Op::neg) return apply(Op::sub, integer(type, 0), a);
    if (op == Op::bit_not) return with(Op::bit_xor, a, -1);
    if (op == Op::popcount && bit_width(type) >= 32) return count_bits(a);
    if (op == Op::umulh && bit_width(type) >= 32) return upper_product(a, b);
    if (wider_than(type) != Type::none) return in_wider_type(op, a, b);
    switch (op) {
      case Op::ctz: return apply(Op::popcount, with(Op::add, apply(Op::bit_and, a, apply(Op::neg, a)), -1));
      case Op::clz: return count_leading_zeros(a);
      case Op::bswap: return swap_bytes(a);
      case Op::add_overflows:
      case Op::sub_overflows: return sum_overflows(op, a, b);
      case Op::mul_overflows:
      case Op::umul_overflows: return product_overflows(op, a, b);
      default: return by_routine(op, a, b);
    }
  }

  bool shifts_by_constants(Op op, Type type) {
    return is_split(target_, type) || coverage_.covers_constant_shifts(op, type);
  }

  /// A routine that shifts is itself made of shifts by constants.
  Value by_routine(Op op, Value a, Value b) {
    const Type type = type_of(a);
    if (routine_stem(op).empty() || (is_shift(op) && !shifts_by_constants(op, type))) return Value::none;
    if (is_shift(op) && type != layout_.c_int) b = convert(Op::trunc, layout_.c_int, b);
    return call(fmt::format("__{}{}3", routine_stem(op), mode(type)), type, a, b);
  }

  /// Long multiplication, with digits of half the width.
  Value upper_product(Value a, Value b) {
    const unsigned half = bit_width(type_of(a)) / 2;
    const auto low = [&](Value value) { return with(Op::bit_and, value, zero_extend(-1, half)); };
    const auto high = [&](Value value) { return with(Op::shr, value, half); };
    const std::array digits{low(a), high(a), low(b), high(b)};
    const auto product_plus = [&](unsigned of_a, unsigned of_b, Value carry) {
      return apply(Op::add, apply(Op::mul, digits[of_a], digits[2 + of_b]), carry);
    };
    const Value first = product_plus(1, 0, high(apply(Op::mul, digits[0], digits[2])));
    const Value carry = high(product_plus(0, 1, low(first)));
    return apply(Op::add, product_plus(1, 1, high(first)), carry);
  }

  Value count_leading_zeros(Value a) {
    for (unsigned shift = 1; shift < bit_width(type_of(a)); shift *= 2)
      a = apply(Op::bit_or, a, with(Op::shr, a, shift));
    return apply(Op::popcount, apply(Op::bit_not, a));
  }

  /// Exchanges neighbouring bytes, then neighbouring pairs, and so on.
  Value swap_bytes(Value a) {
    for (unsigned shift = 8; shift < bit_width(type_of(a)); shift *= 2) {
      const std::uint64_t low_parts = UINT64_MAX / ((std::uint64_t{1} << shift) + 1);
      const Value raised = with(Op::shl, with(Op::bit_and, a, low_parts), shift);
      a = apply(Op::bit_or, raised, with(Op::bit_and, with(Op::shr, a, shift), low_parts));
    }
    return a;
  }

  /// Adding a negative number, or subtracting a positive one, must give less than `a`.
  Value sum_overflows(Op op, Value a, Value b) {
    const Value is_less = apply(Op::lt, apply(*checked_operator(op), a, b), a);
    return apply(Op::ne, is_less, with(op == Op::add_overflows ? Op::lt : Op::gt, b, 0));
  }

  /// Divides the product by `a` again, where that is defined.
  Value product_overflows(Op op, Value a, Value b) {
    const Type type = type_of(a);
    const bool is_signed = op == Op::mul_overflows;
    const Value can_divide = is_signed ? with(Op::ugt, with(Op::add, a, 1), 1) : with(Op::ne, a, 0);
    const Value divisor = select(can_divide, a, integer(type, 1));
    const Value quotient = apply(is_signed ? Op::div : Op::udiv, apply(Op::mul, a, b), divisor);
    const Value differs = apply(Op::bit_and, can_divide, apply(Op::ne, quotient, b));
    if (!is_signed) return differs;
    const Value is_least = with(Op::eq, b, std::uint64_t{1} << (bit_width(type) - 1));
    return apply(Op::bit_or, differs, apply(Op::bit_and, is_least, with(Op::eq, a, -1)));
  }

  Value in_wider_type(Op op, Value a, Value b) {
    const Type type = type_of(a);
    const Type wider = wider_than(type);
    a = extend(op, wider, a);
    if (b != Value::none) b = extend(op, wider, b);
    if (const auto checked = checked_operator(op)) {
      const Value exact = apply(*checked, a, b);
      return apply(Op::ne, exact, extend(op, wider, convert(Op::trunc, type, exact)));
    }

    const unsigned added_bits = bit_width(wider) - bit_width(type);
    Value result = apply(op, a, b);
    if (op == Op::clz) result = with(Op::sub, result, added_bits);
    if (op == Op::bswap) result = with(Op::shr, result, added_bits);
    return is_comparison(op) ? result : convert(Op::trunc, type, result);
  }

  /// Sums the bits in pairs, then in nibbles and in bytes, and lets a multiplication add up the bytes.
  Value count_bits(Value a) {
    constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
    const Value pairs = apply(Op::sub, a, with(Op::bit_and, with(Op::shr, a, 1), 0x55 * each_byte));
    const Value low_pairs = with(Op::bit_and, pairs, 0x33 * each_byte);
    const Value nibbles =
        apply(Op::add, low_pairs, with(Op::bit_and, with(Op::shr, pairs, 2), 0x33 * each_byte));
    const Value bytes =
        with(Op::bit_and, apply(Op::add, nibbles, with(Op::shr, nibbles, 4)), 0x0F * each_byte);
    return with(Op::shr, with(Op::mul, bytes, each_byte), bit_width(type_of(a)) - 8);
  }

  // Floats

  Value on_floats(Op op, Type type, Value a, Value b) {
    const Type source = type_of(a);
    const auto named = [&](std::string_view stem, std::string_view ending) {
      return call(fmt::format("__{}{}{}", stem, mode(source), ending), type, a, b);
    };
    switch (op) {
      case Op::neg:
      case Op::abs: return change_sign(op, a);
      case Op::bitcast: {
        const Value slot = new_slot(layout_.alignment(type) > layout_.alignment(source) ? type : source);
        store(slot, a);
        return load(type, slot);
      }
      case Op::add:
      case Op::sub:
      case Op::mul:
      case Op::div: return named(info(op).name, "3");
      case Op::unordered: return with(Op::ne, named("unord", "2"), 0);
      case Op::fext: return named("extend", fmt::format("{}2", mode(type)));
      case Op::ftrunc: return named("trunc", fmt::format("{}2", mode(type)));
      case Op::itof:
      case Op::utof:
        if (wider_than(source) != Type::none)
          return convert(Op::itof, type, extend(op, wider_than(source), a));
        if (op == Op::utof && coverage_.covers({Op::itof, type, source})) return from_unsigned(type, a);
        return named(op == Op::itof ? "float" : "floatun", mode(type));
      case Op::ftoi:
      case Op::ftou:
        if (wider_than(type) != Type::none)
          return convert(Op::trunc, type, convert(Op::ftoi, wider_than(type), a));
        if (op == Op::ftou && coverage_.covers({Op::ftoi, type, source})) return to_unsigned(type, a);
        return named(op == Op::ftoi ? "fix" : "fixuns", mode(type));
      default: return is_comparison(op) ? with(op, named(info(op).name, "2"), 0) : Value::none;
    }
  }

  Value change_sign(Op op, Value a) {
    const auto change = [&](Value bits) {
      const std::uint64_t sign = std::uint64_t{1} << (bit_width(type_of(bits)) - 1);
      return op == Op::neg ? with(Op::bit_xor, bits, sign) : with(Op::bit_and, bits, ~sign);
    };
    const Type type = type_of(a);
    const Type same_width = ir::integer_type(byte_width(type));
    if (target_.holds(same_width) || (is_split(target_, type) && same_width != Type::none))
      return convert(Op::bitcast, type, change(convert(Op::bitcast, same_width, a)));

    const Value whole = new_slot(type);
    const Value top = offset(whole, layout_.big_endian ? 0 : byte_width(type) - 1);
    store(whole, a);
    store(top, change(load(Type::i8, top)));
    return load(type, whole);
  }

  Value from_unsigned(Type type, Value a) {
    const unsigned width = bit_width(type_of(a));
    const Value is_large = with(Op::lt, a, 0);
    if (precision(type) >= width) {
      const Value as_signed = convert(Op::itof, type, a);
      return select(is_large, apply(Op::add, as_signed, power_of_two(type, width)), as_signed);
    }
    // The half keeps the lowest bit, so that it rounds as the whole would.
    const Value lowest_bit = with(Op::bit_and, a, 1);
    const Value half = apply(Op::bit_or, with(Op::shr, a, 1), lowest_bit);
    const Value converted = convert(Op::itof, type, select(is_large, half, a));
    return select(is_large, apply(Op::add, converted, converted), converted);
  }

  Value to_unsigned(Type type, Value a) {
    const unsigned top = bit_width(type) - 1;
    const Value limit = power_of_two(type_of(a), top);
    const Value small = convert(Op::ftoi, type, a);
    const Value large =
        with(Op::bit_xor, convert(Op::ftoi, type, apply(Op::sub, a, limit)), std::uint64_t{1} << top);
    return select(apply(Op::ge, a, limit), large, small);
  }

  const Target& target_;
  Coverage& coverage_;
  IdVector<Value, Value> renamed_;
};

}  // namespace

void expand_uncovered(ir::Function& function, const Target& target, Coverage& coverage, Symbols& symbols) {
  const auto needs_expansion = [&](const Node& node) {
    if (node.op == Op::multiway) return is_split(target, function.nodes[node.operand(0)].type);
    return !is_legal(node, target, coverage);
  };
  // The arithmetic on the parts of split values may need a second round.
  do {
    if (std::ranges::any_of(function.nodes, needs_expansion))
      Expander(function, target, coverage, symbols).run();
  } while (split_values(function, target, symbols));
}

}  // namespace tessera::codegen
