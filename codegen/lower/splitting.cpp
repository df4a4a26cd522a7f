#include "codegen/lower/splitting.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>

#include "codegen/lower/rewriter.hpp"
#include "codegen/select/coverage.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

/// The least significant first. A value that is not split is its own only part.
using Parts = boost::container::static_vector<Value, 4>;

class Splitter final : public Rewriter {
 public:
  Splitter(ir::Function& function, const Target& target, Symbols& symbols)
      : Rewriter(function, symbols), target_(target) {
    function.signature = split_signature(function.signature);
    for (const Type type : IdVector(function.variables)) {
      first_parts_.add(function.variables.next_id());
      for (unsigned part = 0; splits(type) && part < count_of(type); ++part)
        function.variables.add(part_of(type));
    }
  }

 private:
  bool splits(Type type) const { return is_split(target_, type); }
  Type part_of(Type type) const { return splits(type) ? part_type(target_, type) : type; }
  unsigned count_of(Type type) const { return splits(type) ? bit_width(type) / bit_width(part_of(type)) : 1; }

  /// Turns the order of significance into that of memory, and back.
  Parts reordered(Parts parts) const {
    if (layout_.big_endian) std::ranges::reverse(parts);
    return parts;
  }

  template <class Make>
  Parts for_parts(Type type, Make make_part) {
    Parts parts;
    while (parts.size() < count_of(type)) parts.push_back(make_part(parts.size()));
    return parts;
  }

  const Parts& operand(const Node& node, unsigned position) const { return parts_[node.operand(position)]; }

  void replace(const Node& old) override { parts_.add(split(old)); }

  Parts split(const Node& old) {
    const Type part = part_of(old.type);
    switch (old.op) {
      case Op::parameter:
      case Op::result: return reordered(for_parts(old.type, [&](unsigned) { return make({old.op, part}); }));
      case Op::call: return call(old);
      case Op::jump:
      case Op::ret: return {make(with_list(old))};
      case Op::branch: return {make({.op = old.op, .in = {index(condition(old)), old.in[1], old.in[2]}})};
      case Op::select: {
        const Value test = condition(old);
        return for_parts(old.type,
                         [&](unsigned at) { return select(test, operand(old, 1)[at], operand(old, 2)[at]); });
      }
      default: break;
    }
    if (splits(old.type) || splits(old.source)) return on_parts(old);
    Node node = old;
    for (unsigned position = 0; position < info(old.op).operand_count; ++position)
      node.in[position] = index(operand(old, position)[0]);
    return {make(node)};
  }

  Value condition(const Node& old) {
    const Parts& test = operand(old, 0);
    return test.size() == 1 ? test[0] : combine(Op::bit_or, test[0], test[1]);
  }

  Parts on_parts(const Node& old) {
    const Type part = part_of(old.operator_type());
    const auto variable = [&](unsigned at) { return index(first_parts_[old.variable()]) + at; };
    switch (old.op) {
      case Op::constant:
        return for_parts(old.type, [&, bits = function_.bits_of(old)](unsigned at) {
          const unsigned position = at * bit_width(part);
          return integer(part, (position < 64 ? bits.low : bits.high) >> position % 64);
        });
      case Op::get:
        return for_parts(old.type, [&](unsigned at) {
          return make({.op = Op::get, .type = part, .in = {0, variable(at)}});
        });
      case Op::set:
        return for_parts(old.source, [&](unsigned at) {
          return make({.op = Op::set, .source = part, .in = {index(operand(old, 0)[at]), variable(at)}});
        });
      case Op::load: return load_parts(old.type, operand(old, 0)[0], old.access);
      case Op::store: store_parts(operand(old, 0)[0], operand(old, 1), old.access); return {};
      case Op::bitcast: return reinterpret(old.type, old.source, operand(old, 0));
      case Op::va_next: return next_variadic(old.type, operand(old, 0)[0]);
      case Op::compare_swap: throw InputError("'compare_swap' needs a type that one register holds");
      default: return on_pairs(old);
    }
  }

  // Memory

  Parts load_parts(Type type, Value address, ir::Access access = {}) {
    const Type part = part_of(type);
    return reordered(for_parts(
        type, [&](unsigned at) { return load(part, offset(address, at * byte_width(part)), access); }));
  }

  void store_parts(Value address, const Parts& parts, ir::Access access = {}) {
    unsigned at = 0;
    for (const Value part : reordered(parts))
      store(offset(address, at++ * byte_width(type_of(part))), part, access);
  }

  Parts reinterpret(Type type, Type source, const Parts& parts) {
    if (part_of(type) == part_of(source)) return parts;
    const Value slot = new_slot(layout_.alignment(type) > layout_.alignment(source) ? type : source);
    store_parts(slot, parts);
    return load_parts(type, slot);
  }

  // Calls

  ir::SignatureId split_signature(ir::SignatureId id) {
    const ir::Signature& old = symbols_.module().signatures[id];
    ir::Signature signature;
    const auto add = [&](auto& list, const ir::Passed& passed) {
      if (!splits(passed.type)) return list.push_back(passed);
      const unsigned count = count_of(passed.type);
      list.insert(list.end(), count, {part_of(passed.type)});
      if (count > 1) list[list.size() - count].aggregate = symbols_.aggregate_of(passed.type);
    };
    for (std::uint32_t position = 0; position <= old.parameters.size(); ++position) {
      if (position == old.fixed_count) signature.fixed_count = signature.parameters.size();
      if (position < old.parameters.size()) add(signature.parameters, old.parameters[position]);
    }
    for (const ir::Passed& passed : old.results) add(signature.results, passed);
    return symbols_.signature(signature);
  }

  Node with_list(Node node) {
    std::vector<Value>& lists = function_.lists;
    const std::uint32_t start = lists.size();
    for (std::uint32_t at = 0; at < node.list_size(); ++at) {
      const Parts parts = reordered(parts_[lists[node.list_start() + at]]);
      lists.insert(lists.end(), parts.begin(), parts.end());
    }
    node.in = {node.in[0], start, static_cast<std::uint32_t>(lists.size() - start)};
    return node;
  }

  Parts call(const Node& old) {
    function_.lists.push_back(static_cast<Value>(split_signature(function_.signature_of(old))));
    Node node = with_list(old);
    node.type = part_of(old.type);
    node.in[0] = index(operand(old, 0)[0]);
    return reordered(for_parts(old.type, [&](unsigned at) {
      return make(at == 0 ? node : Node{Op::result, node.type});
    }));
  }

  Parts next_variadic(Type type, Value list) {
    if (count_of(type) == 1) return {make({.op = Op::va_next, .type = part_of(type), .in = {index(list)}})};
    const Value slot = new_slot(type);
    make({.op = Op::va_aggregate, .in = {index(list), index(slot), index(symbols_.aggregate_of(type))}});
    return load_parts(type, slot);
  }

  // Arithmetic on an i64 as two i32

  /// Half of a constant, or of a value that was extended, is often 0.
  Value combine(Op op, Value a, Value b) {
    if (integer_of(a) == 0 && op != Op::sub) std::swap(a, b);
    if (integer_of(b) != 0) return apply(op, a, b);
    return op == Op::bit_and ? b : a;
  }

  Value shifted(Op op, Value a, unsigned count) { return count == 0 ? a : with(op, a, count); }

  Parts on_pairs(const Node& old) {
    const Op op = old.op;
    const Parts& a = operand(old, 0);
    if (op == Op::trunc) return {old.type == Type::i32 ? a[0] : convert(op, old.type, a[0])};
    if (is_conversion(op)) {
      const Value low = old.source == Type::i32 ? a[0] : convert(op, Type::i32, a[0]);
      return {low, op == Op::sext ? with(Op::sar, low, 31) : integer(Type::i32, 0)};
    }

    const Parts& b = operand(old, 1);
    if (is_comparison(op)) return {compare(op, a, b)};
    if (is_shift(op)) return shift(op, a, *integer_of(b[0]) & 63);
    const Value low = combine(op, a[0], b[0]);
    const Value high = combine(op, a[1], b[1]);
    if (op != Op::add && op != Op::sub) return {low, high};
    const Value carry = op == Op::add ? apply(Op::ult, low, b[0]) : apply(Op::ult, a[0], b[0]);
    return {low, combine(op, high, carry)};
  }

  Parts shift(Op op, const Parts& a, unsigned count) {
    if (count == 0) return a;
    if (count >= 32) {
      const Value fill = op == Op::sar ? with(Op::sar, a[1], 31) : integer(Type::i32, 0);
      return op == Op::shl ? Parts{fill, shifted(op, a[0], count - 32)}
                           : Parts{shifted(op, a[1], count - 32), fill};
    }
    const unsigned left = op == Op::shl ? count : 32 - count;
    const Value from_high = with(Op::shl, a[1], left);
    const Value middle = apply(Op::bit_or, from_high, with(Op::shr, a[0], 32 - left));
    return op == Op::shl ? Parts{with(op, a[0], count), middle} : Parts{middle, with(op, a[1], count)};
  }

  Value compare(Op op, const Parts& a, const Parts& b) {
    switch (op) {
      case Op::eq:
      case Op::ne: {
        const Value low = combine(Op::bit_xor, a[0], b[0]);
        return with(op, combine(Op::bit_or, low, combine(Op::bit_xor, a[1], b[1])), 0);
      }
      case Op::gt:
      case Op::ugt: return compare(*swapped(op), b, a);
      case Op::lt:
      case Op::ult: {
        const Value by_high = apply(op, a[1], b[1]);
        if (integer_of(b[0]) == 0) return by_high;
        const Value by_low = apply(Op::ult, a[0], b[0]);
        return apply(Op::bit_or, by_high, apply(Op::bit_and, apply(Op::eq, a[1], b[1]), by_low));
      }
      default: return with(Op::eq, compare(*negated(op, Type::i64), a, b), 0);
    }
  }

  const Target& target_;
  IdVector<Value, Parts> parts_;
  IdVector<ir::VariableId, ir::VariableId> first_parts_;
};

}  // namespace

bool is_done_in_parts(const Target& target, ir::TypedOperator op) {
  if (!is_split(target, op.type) && !is_split(target, op.source)) return false;
  if (op.op == Op::bitcast) return true;
  if (is_float(op.type) || is_float(op.source)) return false;
  constexpr std::array arithmetic{Op::add, Op::sub, Op::bit_and, Op::bit_or, Op::bit_xor};
  return is_conversion(op.op) || negated(op.op, op.type) || std::ranges::count(arithmetic, op.op) > 0;
}

bool split_values(ir::Function& function, const Target& target, Symbols& symbols) {
  const auto splits = [&](Type type) { return is_split(target, type); };
  if (std::ranges::none_of(ir::value_types, splits) ||
      std::ranges::none_of(function.nodes, splits, &Node::type))
    return false;
  Splitter(function, target, symbols).run();
  return true;
}

}  // namespace tessera::codegen
