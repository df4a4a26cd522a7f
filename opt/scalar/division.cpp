// Division by a constant as a multiplication, after Granlund and Montgomery.
#include "opt/passes.hpp"
#include "opt/scalar/node_maker.hpp"

namespace tessera::opt {
namespace {

using Wide = unsigned __int128;

class Divider {
 public:
  Divider(Appender& out, const Context& context, Value dividend, bool is_signed)
      : out_(out),
        context_(context),
        a_(dividend),
        type_(out.graph.type_of(dividend)),
        width_(bit_width(type_)),
        is_signed_(is_signed) {}

  /// `none` where dividing is better.
  Value quotient(std::int64_t divisor) {
    const std::uint64_t magnitude =
        zero_extend(is_signed_ && divisor < 0 ? -std::uint64_t(divisor) : divisor, width_);
    const bool is_power = std::has_single_bit(magnitude);
    if (magnitude < 2 || (!is_power && (context_.options.level == Level::small || !can_multiply())))
      return Value::none;
    if (!is_signed_)
      return is_power ? out_.with(Op::shr, a_, std::countr_zero(magnitude)) : unsigned_quotient(magnitude);
    const Value result = is_power ? by_power_of_two(std::countr_zero(magnitude)) : signed_quotient(magnitude);
    return divisor < 0 ? out_.unary(Op::neg, result) : result;
  }

 private:
  Op upper_operator() const { return is_signed_ ? Op::mulh : Op::umulh; }
  bool can_widen() const { return width_ < 64 && context_.has_rule(Op::mul, Type::i64); }
  bool can_multiply() const { return can_widen() || context_.has_rule(upper_operator(), type_); }

  /// The upper half of the product with a factor of the type's width, shifted further.
  Value upper_product(std::uint64_t factor, unsigned shift) {
    const Op right = is_signed_ ? Op::sar : Op::shr;
    if (can_widen()) {
      const Value product = out_.with(Op::mul, out_.resize(Type::i64, a_, is_signed_), factor);
      return out_.resize(type_, out_.with(right, product, width_ + shift));
    }
    Value upper = out_.with(upper_operator(), a_, factor);
    if (is_signed_ && sign_extend(factor, width_) < 0) upper = out_.binary(Op::add, upper, a_);
    return out_.with(right, upper, shift);
  }

  /// The least shift whose rounded-up factor is exact on dividends of that many bits.
  std::optional<std::pair<std::uint64_t, unsigned>> find_factor(std::uint64_t divisor, unsigned bits) const {
    for (unsigned shift = 0; shift < std::bit_width(divisor); ++shift) {
      const Wide power = Wide{1} << (width_ + shift);
      const Wide factor = power / divisor + 1;
      if (factor * divisor - power <= power >> bits)
        return std::pair(static_cast<std::uint64_t>(factor), shift);
    }
    return std::nullopt;
  }

  Value unsigned_quotient(std::uint64_t divisor) {
    if (const auto found = find_factor(divisor, width_)) return upper_product(found->first, found->second);
    // The factor has one bit too many, which stands for adding the dividend.
    const unsigned length = std::bit_width(divisor);
    const Value upper = upper_product((((Wide{1} << length) - divisor) << width_) / divisor + 1, 0);
    const Value mean = out_.binary(Op::add, out_.with(Op::shr, out_.binary(Op::sub, a_, upper), 1), upper);
    return out_.with(Op::shr, mean, length - 1);
  }

  Value signed_quotient(std::uint64_t divisor) {
    const auto [factor, shift] = *find_factor(divisor, width_ - 1);
    return out_.binary(Op::sub, upper_product(factor, shift), out_.with(Op::sar, a_, width_ - 1));
  }

  Value by_power_of_two(unsigned exponent) {
    const Value bias =
        out_.with(Op::shr, exponent == 1 ? a_ : out_.with(Op::sar, a_, width_ - 1), width_ - exponent);
    return out_.with(Op::sar, out_.binary(Op::add, a_, bias), exponent);
  }

  Appender& out_;
  const Context& context_;
  Value a_;
  Type type_;
  unsigned width_;
  bool is_signed_;
};

}  // namespace

bool divide_by_constants(Graph& graph, Context& context) {
  bool has_changed = false;
  Appender out(graph);
  for (Block& block : graph.blocks) {
    for (const Value value : block.code) {
      const Node node = graph[value];
      const bool divides = is_slow(node.op) && node.op != Op::mul;
      const std::optional<std::int64_t> divisor = divides ? graph.integer_of(node.operand(1)) : std::nullopt;
      Value result = divisor
                         ? Divider(out, context, node.operand(0), node.op == Op::div || node.op == Op::rem)
                               .quotient(*divisor)
                         : Value::none;
      if (result != Value::none) {
        if (node.op == Op::rem || node.op == Op::urem)
          result = out.binary(Op::sub, node.operand(0), out.with(Op::mul, result, *divisor));
        graph.replace(value, result);
        has_changed = true;
      }
      out.code.push_back(value);
    }
    block.code.swap(out.code);
    out.code.clear();
  }
  graph.apply_replacements();
  return has_changed;
}

}  // namespace tessera::opt
