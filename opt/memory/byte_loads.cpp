// Turns `p[0] << 8 | p[1]` and its like into one load, with its bytes swapped if need be.
#include <algorithm>

#include "opt/analysis/aliases.hpp"
#include "opt/passes.hpp"
#include "opt/scalar/node_maker.hpp"

namespace tessera::opt {
namespace {

constexpr unsigned depth_limit = 12;

class LoadJoiner {
 public:
  LoadJoiner(Graph& graph, const Context& context)
      : graph_(graph), context_(context), moments_(graph.value_count()), out_(graph) {}

  bool run() {
    bool has_changed = false;
    for (Block& block : graph_.blocks) {
      ++moment_;
      for (std::size_t position = 0; position < block.code.size(); ++position) {
        const Value value = block.code[position];
        const Node node = graph_[value];
        if (has(node.op, ir::writes) || node.access.is_volatile) ++moment_;
        if (node.op == Op::load && node.type == Type::i8 && !node.access.is_volatile)
          moments_[value] = moment_;
        if (!joins(node)) continue;
        const Value whole = join(value);
        if (whole == Value::none) continue;
        // Its users still see the bytes, of which they may join more.
        graph_.replace(value, whole);
        out_.code.push_back(value);
        made_.emplace_back(position, std::exchange(out_.code, {}));
      }
      has_changed |= !made_.empty();
      if (!made_.empty()) insert_into(block.code);
    }
    graph_.apply_replacements();
    return has_changed;
  }

 private:
  static bool joins(const Node& node) {
    return (node.op == Op::bit_or || node.op == Op::add) && is_integer(node.type);
  }

  void insert_into(Values& code) {
    Values whole;
    auto made = made_.begin();
    for (std::size_t position = 0; position < code.size(); ++position) {
      if (made == made_.end() || made->first != position) {
        whole.push_back(code[position]);
      } else {
        std::ranges::copy(made++->second, std::back_inserter(whole));
      }
    }
    code = std::move(whole);
    made_.clear();
  }

  /// Notes the loads that make up the value, which starts at byte `first` and may reach up to byte `end`.
  bool gather(Value value, unsigned first, unsigned end, unsigned depth) {
    const Node& node = graph_[value];
    end = std::min(end, first + byte_width(node.type));
    if (first >= end || depth > depth_limit) return false;
    if (joins(node))
      return gather(node.operand(0), first, end, depth + 1) && gather(node.operand(1), first, end, depth + 1);
    if (node.op == Op::zext) return gather(node.operand(0), first, end, depth + 1);
    if (node.op == Op::shl) {
      const std::uint64_t count = graph_.integer_of(node.operand(1)).value_or(1);
      return count % 8 == 0 && count < 64 && gather(node.operand(0), first + count / 8, end, depth + 1);
    }
    return node.op == Op::load && moments_[value] == moment_ &&
           std::exchange(bytes_[first], value) == Value::none;
  }

  Value join(Value value) {
    bytes_.fill(Value::none);
    if (!gather(value, 0, bytes_.size(), 0)) return Value::none;
    const std::size_t size = bytes_.size() - std::ranges::count(bytes_, Value::none);
    const Type type = ir::integer_type(size);
    if (type == Type::none || std::count(bytes_.begin(), bytes_.begin() + size, Value::none) > 0)
      return Value::none;

    if (!aliases_) aliases_.emplace(graph_, context_);
    const Area lowest = aliases_->area_of(graph_[bytes_[0]]);
    const bool rises = aliases_->area_of(graph_[bytes_[1]]).offset > lowest.offset;
    for (std::int64_t number = 1; number < static_cast<std::int64_t>(size); ++number) {
      const Area area = aliases_->area_of(graph_[bytes_[number]]);
      if (area.base != lowest.base || area.offset - lowest.offset != (rises ? number : -number))
        return Value::none;
    }
    const bool swaps = rises == context_.module.layout.big_endian;
    if (swaps && !context_.has_rule(Op::bswap, type)) return Value::none;
    const Value address = graph_.operand(bytes_[rises ? 0 : size - 1], 0);
    const Value loaded =
        out_.make({.op = Op::load, .type = type, .access = {.is_unaligned = true}, .in = {index(address)}});
    return out_.resize(graph_.type_of(value), swaps ? out_.unary(Op::bswap, loaded) : loaded);
  }

  Graph& graph_;
  const Context& context_;
  std::optional<Aliases> aliases_;
  /// Loads with the same one have no write between them.
  IdVector<Value, std::uint32_t> moments_;
  std::uint32_t moment_ = 0;
  std::array<Value, 8> bytes_{};
  Appender out_;
  std::vector<std::pair<std::size_t, Values>> made_;
};

}  // namespace

bool join_byte_loads(Graph& graph, Context& context) {
  return context.options.allows_unaligned_access && LoadJoiner(graph, context).run();
}

}  // namespace tessera::opt
