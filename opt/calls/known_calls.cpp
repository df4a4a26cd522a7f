#include <algorithm>

#include "opt/analysis/flow.hpp"
#include "opt/passes.hpp"
#include "opt/scalar/node_maker.hpp"

namespace tessera::opt {
namespace {

constexpr std::uint64_t inline_size_limit = 128;

class CallExpander {
 public:
  CallExpander(Graph& graph, const Context& context) : graph_(graph), context_(context), out_(graph) {}

  bool run() {
    // The blocks that are added hold only what has been seen.
    for (std::uint32_t number = 0, count = graph_.blocks.size(); number < count; ++number) {
      for (std::size_t position = graph_[BlockId{number}].code.size(); position-- > 0;)
        expand(BlockId{number}, position);
    }
    graph_.apply_replacements();
    return has_changed_;
  }

 private:
  void expand(BlockId block, std::size_t position) {
    const Value value = graph_[block].code[position];
    const Node call = graph_[value];
    if (call.op != Op::call || !graph_.is(call.operand(0), Op::symbol)) return;
    const ir::SymbolId id = graph_[call.operand(0)].symbol();
    const ir::Symbol& callee = context_.module.symbols[id];
    if (callee.never_returns) return end_after(block, position);
    const ir::Signature& signature = context_.module.signatures[graph_.source.signature_of(call)];
    const auto is_plain = [](const ir::Passed& passed) { return passed.passing == ir::Passing::plain; };
    if (!context_.options.knows_c_library || context_.symbols[id].has_code ||
        callee.linkage != ir::Linkage::external || signature.results.size() != 1 ||
        !is_plain(signature.results[0]) || !std::ranges::all_of(signature.parameters, is_plain)) {
      return;
    }

    const Values arguments(graph_.list(call).begin(), graph_.list(call).end());
    const auto takes = [&](std::initializer_list<Type> types) {
      return call.type == *types.begin() &&
             std::ranges::equal(arguments, types, {}, std::bind_front(&Graph::type_of, &graph_));
    };
    const Type pointer = context_.pointer();
    const ir::DataLayout& layout = context_.module.layout;
    const std::string& name = callee.name;
    Value result = Value::none;
    if ((name == "memcpy" || name == "memmove") && takes({pointer, pointer, pointer})) {
      result = copy(arguments, name == "memmove");
    } else if (name == "memset" && takes({pointer, layout.c_int, pointer})) {
      result = clear(arguments);
    } else if ((name == "abs" && takes({layout.c_int})) || (name == "labs" && takes({layout.c_long})) ||
               (name == "llabs" && takes({Type::i64}))) {
      const Value sign = out_.with(Op::sar, arguments[0], bit_width(call.type) - 1);
      result = out_.binary(Op::sub, out_.binary(Op::bit_xor, arguments[0], sign), sign);
    } else if (((name == "sqrt" && takes({Type::f64})) || (name == "sqrtf" && takes({Type::f32}))) &&
               context_.has_rule(Op::sqrt, call.type)) {
      return take_root(block, position);
    }
    if (result == Value::none) return;
    graph_.replace(value, result);
    Values& code = graph_[block].code;
    code.insert(code.begin() + position, out_.code.begin(), out_.code.end());
    out_.code.clear();
    has_changed_ = true;
  }

  void end_after(BlockId id, std::size_t position) {
    Block& block = graph_[id];
    do ++position;
    while (graph_.is(block.code[position], Op::result));
    if (graph_.is(block.code[position], Op::trap)) return;
    block.code.resize(position);
    block.code.push_back(graph_.add({.op = Op::trap}));
    block.edges.clear();
    has_changed_ = true;
  }

  std::optional<std::uint64_t> small_size(Value size) const {
    const std::uint64_t bytes = graph_.integer_of(size).value_or(-1);
    const bool is_small = bytes <= (context_.options.level == Level::small ? 16 : inline_size_limit);
    return is_small && context_.options.allows_unaligned_access ? std::optional(bytes) : std::nullopt;
  }

  Value copy(const Values& arguments, bool may_overlap) {
    const std::optional<std::uint64_t> size = small_size(arguments[2]);
    if (!size) return Value::none;
    if (const Type type = ir::integer_type(*size); type != Type::none) {
      const Value bits = out_.make(
          {.op = Op::load, .type = type, .access = {.is_unaligned = true}, .in = {index(arguments[1])}});
      out_.make({.op = Op::store,
                 .source = type,
                 .access = {.is_unaligned = true},
                 .in = {index(arguments[0]), index(bits)}});
    } else if (may_overlap) {
      return Value::none;
    } else {
      out_.make(
          {.op = Op::copy_memory, .in = {index(arguments[0]), index(arguments[1]), index(arguments[2])}});
    }
    return arguments[0];
  }

  Value clear(const Values& arguments) {
    if (!small_size(arguments[2]) || graph_.integer_of(arguments[1]) != 0) return Value::none;
    out_.make({.op = Op::zero_memory, .in = {index(arguments[0]), index(arguments[2])}});
    return arguments[0];
  }

  /// The library is still called for a negative number, so that it sets `errno`.
  void take_root(BlockId block, std::size_t position) {
    const Value call = graph_[block].code[position];
    const Value argument = graph_.list(graph_[call])[0];
    const Value slow_call = graph_.clone(call);
    const BlockId rest = graph_.split_block(block, position + 1);
    graph_[block].code.erase(graph_[block].code.end() - 2);
    graph_.replace(call, graph_.add_parameter(rest, graph_.type_of(call)));

    const BlockId slow = graph_.add_block({rest, {slow_call}});
    graph_.insert_at_end(slow, graph_.add({.op = Op::cold}));
    graph_.insert_at_end(slow, slow_call);
    const Value root = out_.unary(Op::sqrt, argument);
    const Value is_negative = out_.binary(Op::lt, argument, graph_.constant(graph_.type_of(call), {}));
    out_.finish_in(block);
    graph_[graph_[block].code.back()] = {.op = Op::branch, .in = {index(is_negative)}};
    graph_[block].edges = {{slow}, {rest, {root}}};
    has_changed_ = true;
  }

  Graph& graph_;
  const Context& context_;
  Appender out_;
  bool has_changed_ = false;
};

}  // namespace

bool expand_known_calls(Graph& graph, Context& context) {
  const bool has_changed = CallExpander(graph, context).run();
  // What followed a call that never returns may have defined values for blocks that nothing reaches now.
  if (has_changed) remove_unreachable_blocks(graph);
  return has_changed;
}

}  // namespace tessera::opt
