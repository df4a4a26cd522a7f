#include "opt/scalar/algebra.hpp"

namespace tessera::opt {
namespace {

constexpr Value none = Value::none;

#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
Value with_constant(const Node& node, std::int64_t k, NodeMaker& m) {
  Graph& g = m.graph;
  const Op op = node.op;
  const Value a = node.operand(0);
  const Node left = g[a];
  const Type type = left.type;
  const unsigned width = bit_width(type);
  const std::uint64_t u = zero_extend(k, width);
  const auto inner =
      info(left.op).operand_count == 2 && is_pure(left.op) ? g.integer_of(left.operand(1)) : std::nullopt;
  const Value x = left.operand(0);
  const bool is_extension = left.op == Op::sext || left.op == Op::zext;
  if (inner && left.op == op && has(op, ir::commutative) && !is_comparison(op) && !has(op, ir::optional))
    return m.binary(op, x, m.with(op, left.operand(1), k));
  switch (op) {
    case Op::add: return k == 0 ? a : none;
    case Op::sub: return m.with(Op::add, a, -u);
    case Op::mul:
      if (k == 0) return node.operand(1);
      if (k == -1) return m.unary(Op::neg, a);
      if (std::has_single_bit(u)) return m.with(Op::shl, a, std::countr_zero(u));
      if (inner && left.op == Op::add && type == Type::i64)
        return m.with(Op::add, m.with(op, x, k), *inner * u);
      return none;
    case Op::div: return k == 1 ? a : none;
    case Op::udiv: return std::has_single_bit(u) ? m.with(Op::shr, a, std::countr_zero(u)) : none;
    case Op::urem: return std::has_single_bit(u) ? m.with(Op::bit_and, a, u - 1) : none;
    case Op::bit_or: return k == 0 ? a : none;
    case Op::bit_xor:
      if (k == 1 && is_comparison(left.op)) return m.with(Op::eq, a, 0);
      return k == 0 ? a : k == -1 ? m.unary(Op::bit_not, a) : none;
    case Op::bit_and:
      if (k == 0) return node.operand(1);
      if (k == -1 || (is_comparison(left.op) && (k & 1) != 0)) return a;
      if (left.op == Op::zext && zero_extend(~u, bit_width(left.source)) == 0) return a;
      if (left.op == Op::shr && inner && *inner > 0 && *inner < width && zero_extend(~u, width - *inner) == 0)
        return a;
      if (u == 0xFF || u == 0xFFFF || u == 0xFFFFFFFF)
        return m.resize(type, m.resize(ir::integer_type(std::bit_width(u) / 8), a));
      return none;
    case Op::shl:
    case Op::shr:
    case Op::sar:
      if (k == 0) return a;
      if (u >= width) return none;
      if (op == Op::sar && left.op == Op::zext) return m.with(Op::shr, a, k);
      if (inner && left.op == op && *inner >= 0 && *inner < width && u + *inner < width)
        return m.with(op, x, u + *inner);
      if (op == Op::shl && inner && left.op == Op::add && type == Type::i64)
        return m.with(Op::add, m.with(op, x, k), std::uint64_t(*inner) << k);
      return none;
    case Op::eq:
    case Op::ne:
      if (is_comparison(left.op) && (k == 0 || k == 1)) {
        if ((op == Op::ne) == (k == 0)) return a;
        const auto opposite = negated(left.op, left.source);
        return opposite ? m.binary(*opposite, x, left.operand(1)) : none;
      }
      if (is_extension) {
        const bool fits = left.op == Op::sext ? fits_signed(k, bit_width(left.source))
                                              : fits_unsigned(k, bit_width(left.source));
        return fits ? m.with(op, x, k) : g.integer(Type::i32, op == Op::ne);
      }
      if (k == 0 && (left.op == Op::sub || left.op == Op::bit_xor)) return m.binary(op, x, left.operand(1));
      if (k == 0 && left.op == Op::slot) return g.integer(Type::i32, op == Op::ne);
      if (k == 0 && left.op == Op::bit_and && inner && g.is(x, Op::zext))
        return m.with(op, m.with(Op::bit_and, g.operand(x, 0), *inner), 0);
      return none;
    case Op::ugt: return k == 0 ? m.with(Op::ne, a, 0) : none;
    case Op::ule: return k == 0 ? m.with(Op::eq, a, 0) : none;
    case Op::ult: return k == 0 ? g.integer(Type::i32, 0) : none;
    case Op::uge: return k == 0 ? g.integer(Type::i32, 1) : none;
    default: return none;
  }
}

Value with_values(const Node& node, NodeMaker& m) {
  Graph& g = m.graph;
  const Op op = node.op;
  const Value a = node.operand(0);
  const Value b = node.operand(1);
  const Node left = g[a];
  const Node right = g[b];
  if (a == b) {
    if (op == Op::bit_and || op == Op::bit_or) return a;
    if (op == Op::sub || op == Op::bit_xor) return g.integer(node.type, 0);
    if (is_comparison(op) && negated(op, node.source))
      return m.binary(op, g.integer(node.source, 0), g.integer(node.source, 0));
  }
  const auto offset = [&](const Node& sum) { return sum.op == Op::add && g.integer_of(sum.operand(1)); };
  if (op == Op::add && node.type == Type::i64) {
    if (offset(right)) return m.binary(op, m.binary(op, a, right.operand(0)), right.operand(1));
    if (offset(left) && !is_floating(g[left.operand(0)].op))
      return m.binary(op, m.binary(op, left.operand(0), b), left.operand(1));
  }
  if (op == Op::add && right.op == Op::neg) return m.binary(Op::sub, a, right.operand(0));
  if (op == Op::sub && g.integer_of(a) == 0) return m.unary(Op::neg, b);
  if (op == Op::sub && left.op == Op::add && left.operand(0) == b) return left.operand(1);
  if (op == Op::sub && left.op == Op::add && left.operand(1) == b) return left.operand(0);
  if ((op == Op::eq || op == Op::ne) && left.op == right.op && (left.op == Op::zext || left.op == Op::sext) &&
      left.source == right.source)
    return m.binary(op, left.operand(0), right.operand(0));
  return none;
}

Value conversion(const Node& node, NodeMaker& m) {
  Graph& g = m.graph;
  const Node inner = g[node.operand(0)];
  const Value x = inner.operand(0);
  if (node.op == Op::bitcast) return inner.op == Op::bitcast ? x : none;
  if (node.op != Op::trunc && node.op != Op::sext && node.op != Op::zext) return none;
  if (inner.op == Op::sext || inner.op == Op::zext) {
    return node.op != Op::zext || inner.op == Op::zext ? m.resize(node.type, x, inner.op == Op::sext) : none;
  }
  if (node.op == Op::sext && is_pure(inner.op) && info(inner.op).operand_count == 2) {
    const auto k = g.integer_of(inner.operand(1));
    if (k > 0 && (inner.op == Op::bit_and || inner.op == Op::shr) && inner.type == Type::i32)
      return m.resize(node.type, node.operand(0));
  }
  if (node.op != Op::trunc) return none;
  if (inner.op == Op::trunc) return m.resize(node.type, x);
  const auto is_narrow = [&](Value value) {
    return g.is(value, Op::constant) ||
           ((g.is(value, Op::sext) || g.is(value, Op::zext)) && g[value].source == node.type);
  };
  const bool keeps_low_bits = inner.op == Op::add || inner.op == Op::sub || inner.op == Op::bit_and ||
                              inner.op == Op::bit_or || inner.op == Op::bit_xor;
  if (keeps_low_bits && is_narrow(x) && is_narrow(inner.operand(1)))
    return m.binary(inner.op, m.resize(node.type, x), m.resize(node.type, inner.operand(1)));
  return none;
}

}  // namespace

Value rewrite(const Node& node, NodeMaker& m) {
  Graph& g = m.graph;
  const Value a = node.operand(0);
  if (is_conversion(node.op)) return conversion(node, m);
  if (node.op == Op::select) {
    const auto yes = g.integer_of(node.operand(1));
    const auto no = g.integer_of(node.operand(2));
    if (node.operand(1) == node.operand(2)) return node.operand(1);
    if ((yes == 1 && no == 0) || (yes == 0 && no == 1))
      return m.resize(node.type, m.with(yes == 1 ? Op::ne : Op::eq, a, 0));
    return none;
  }
  if (info(node.op).operand_count == 1)
    return (node.op == Op::neg || node.op == Op::bit_not) && g.is(a, node.op) ? g.operand(a, 0) : none;
  if (is_float(g.type_of(a))) return none;
  const auto k = g.integer_of(node.operand(1));
  return k ? with_constant(node, *k, m) : with_values(node, m);
}

}  // namespace tessera::opt
