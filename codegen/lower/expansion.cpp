#include "codegen/lower/expansion.hpp"

#include <fmt/core.h>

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

/// Writes a function's nodes anew. It does not use the builder, which would undo some expansions.
class Expander {
 public:
  Expander(ir::Function& function, const Target& target, Coverage& coverage, Symbols& symbols)
      : function_(function), target_(target), coverage_(coverage), symbols_(symbols) {}

  void run() {
    const IdVector<Value, Node> old = std::exchange(function_.nodes, {});
    IdVector<Value, Value> renamed;
    auto mark = function_.positions.begin();
    for (const ir::BlockId id : function_.order) {
      ir::Block& block = function_.blocks[id];
      const std::uint32_t old_end = block.end;
      block.first = function_.nodes.size();
      while (renamed.size() < old_end) {
        if (mark != function_.positions.end() && mark->first == renamed.next_id())
          mark++->first = function_.nodes.next_id();
        renamed.add(make(with_operands(old[renamed.next_id()], renamed)));
      }
      block.end = function_.nodes.size();
    }
  }

 private:
  Node with_operands(Node node, const IdVector<Value, Value>& renamed) {
    for (unsigned position = 0; position < info(node.op).operand_count; ++position) {
      node.in[position] = index(renamed[node.operand(position)]);
    }
    if (has(node.op, ir::has_list)) {
      for (Value& value : std::span(function_.lists).subspan(node.list_start(), node.list_size()))
        value = renamed[value];
    }
    return node;
  }

  // Building blocks

  Value make(const Node& node) {
    if (!is_arithmetic(node.op) || coverage_.covers(typed(node))) return function_.nodes.add(node);
    const Value a = node.operand(0);
    const Value b = info(node.op).operand_count > 1 ? node.operand(1) : Value::none;
    const Value result = is_float(node.type) || is_float(type_of(a)) ? on_floats(node.op, node.type, a, b)
                                                                     : on_integers(node.op, a, b);
    if (result != Value::none) return result;
    throw UncoveredOperator(typed(node));
  }

  Type type_of(Value value) const { return function_.nodes[value].type; }

  Value convert(Op op, Type type, Value a) {
    return make({.op = op, .type = type, .source = type_of(a), .in = {index(a)}});
  }

  Value apply(Op op, Value a, Value b = Value::none) {
    const std::array<std::uint32_t, 3> in{index(a), b == Value::none ? 0 : index(b)};
    if (is_comparison(op)) return make({.op = op, .type = Type::i32, .source = type_of(a), .in = in});
    return make({.op = op, .type = type_of(a), .in = in});
  }

  Value constant(Type type, ir::Bits bits) {
    if (bit_width(type) > 64) {
      function_.wide_constants.push_back(bits);
      bits = {function_.wide_constants.size() - 1};
    }
    return make(ir::constant_node(type, bits.low));
  }

  Value integer(Type type, std::uint64_t number) { return constant(type, ir::integer_bits(type, number)); }
  Value with(Op op, Value a, std::uint64_t number) { return apply(op, a, integer(type_of(a), number)); }
  Value power_of_two(Type type, unsigned exponent) {
    return constant(type, ir::float_bits(type, static_cast<ir::WidestFloat>(__int128{1} << exponent)));
  }

  Value select(Value condition, Value a, Value b) {
    return make({.op = Op::select, .type = type_of(a), .in = {index(condition), index(a), index(b)}});
  }

  Value call(const std::string& name, Type result, Value a, Value b) {
    ir::Signature signature{{{type_of(a)}}, {{result}}};
    if (b != Value::none) signature.parameters.push_back({type_of(b)});
    const Type pointer = target_.info.layout.pointer;
    const Value callee = make({.op = Op::symbol, .type = pointer, .in = {0, index(symbols_.routine(name))}});
    const std::uint32_t start = function_.lists.size() + 1;
    function_.lists.insert(function_.lists.end(), {static_cast<Value>(symbols_.signature(signature)), a, b});
    const std::uint32_t count = signature.parameters.size();
    return make({.op = Op::call, .type = result, .in = {index(callee), start, count}});
  }

  /// The next integer type that the machine holds and that is no narrower than `int`, or `none`.
  Type wider_than(Type type) const {
    for (const Type wider : {Type::i16, Type::i32, Type::i64}) {
      const bool is_wide =
          bit_width(wider) > bit_width(type) && bit_width(wider) >= bit_width(target_.info.layout.c_int);
      if (is_wide && target_.holds(wider)) return wider;
    }
    return Type::none;
  }

  Value extend(Op user, Type type, Value a) {
    return convert(reads_sign(user) ? Op::sext : Op::zext, type, a);
  }

  // Integers

  Value on_integers(Op op, Value a, Value b) {
    const Type type = type_of(a);
    if (is_conversion(op)) return Value::none;
    if (op == Op::neg) return apply(Op::sub, integer(type, 0), a);
    if (op == Op::bit_not) return with(Op::bit_xor, a, -1);
    if (op == Op::popcount && bit_width(type) >= 32) return count_bits(a);
    if (wider_than(type) != Type::none) return in_wider_type(op, a, b);
    switch (op) {
      case Op::ctz: return apply(Op::popcount, with(Op::add, apply(Op::bit_and, a, apply(Op::neg, a)), -1));
      case Op::clz: return count_leading_zeros(a);
      case Op::bswap: return swap_bytes(a);
      case Op::add_overflows:
      case Op::sub_overflows: return sum_overflows(op, a, b);
      case Op::mul_overflows:
      case Op::umul_overflows: return product_overflows(op, a, b);
      default: return Value::none;
    }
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
    if (target_.holds(same_width))
      return convert(Op::bitcast, type, change(convert(Op::bitcast, same_width, a)));

    const ir::DataLayout& layout = target_.info.layout;
    const ir::SlotId slot = function_.slots.add({layout.size(type), layout.alignment(type)});
    const Value whole = make({.op = Op::slot, .type = layout.pointer, .in = {0, index(slot)}});
    const Value top = with(Op::add, whole, layout.big_endian ? 0 : byte_width(type) - 1);
    make({.op = Op::store, .source = type, .in = {index(whole), index(a)}});
    const Value changed = change(make({.op = Op::load, .type = Type::i8, .in = {index(top)}}));
    make({.op = Op::store, .source = Type::i8, .in = {index(top), index(changed)}});
    return make({.op = Op::load, .type = type, .in = {index(whole)}});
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

  ir::Function& function_;
  const Target& target_;
  Coverage& coverage_;
  Symbols& symbols_;
};

}  // namespace

void expand_uncovered(ir::Function& function, const Target& target, Coverage& coverage, Symbols& symbols) {
  const auto is_uncovered = [&](const Node& node) {
    return is_arithmetic(node.op) && !coverage.covers(typed(node));
  };
  if (std::ranges::any_of(function.nodes, is_uncovered)) Expander(function, target, coverage, symbols).run();
}

}  // namespace tessera::codegen
