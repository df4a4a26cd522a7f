#include <algorithm>

#include "opt/analysis/aliases.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

/// The block's last call, if the function then only returns what that gave.
std::optional<Value> call_in_tail(const Graph& graph, const Block& block) {
  if (block.code.size() < 2) return std::nullopt;
  const Value call = block.code.end()[-2];
  if (!graph.is(call, Op::call)) return std::nullopt;
  const Block& last = graph.is(block.code.back(), Op::jump) ? graph[block.edges[0].target] : block;
  const Node& ret = graph[last.code.back()];
  if (ret.op != Op::ret || ret.list_size() > 1 || (&last != &block && last.code.size() != 1))
    return std::nullopt;
  if (ret.list_size() == 0) return call;

  Value result = graph.source.list(ret)[0];
  const auto parameter = std::ranges::find(last.parameters, result);
  if (&last != &block && parameter != last.parameters.end())
    result = block.edges[0].arguments[parameter - last.parameters.begin()];
  return result == call ? std::optional(call) : std::nullopt;
}

bool passes_aggregates(const ir::Signature& signature) {
  return signature.returns_aggregate() ||
         std::ranges::count(signature.parameters, ir::Passing::aggregate, &ir::Passed::passing) > 0;
}

/// Whether a callee may use a part of the frame.
bool lends_frame(Graph& graph, const Context& context) {
  const ir::Signature& own = context.module.signatures[graph.source.signature];
  if (own.is_variadic() || passes_aggregates(own)) return true;
  const Aliases aliases(graph, context);
  for (std::uint32_t slot = 0; slot < graph.source.slots.size(); ++slot) {
    if (aliases.escapes(ir::SlotId{slot})) return true;
  }
  return std::ranges::any_of(graph.blocks, [&](const Block& block) {
    return std::ranges::any_of(block.code, [&](Value value) { return graph.is(value, Op::allocate); });
  });
}

template <class Filter>
std::vector<BlockId> blocks_with_tail_calls(Graph& graph, const Context& context, Filter is_wanted) {
  std::vector<BlockId> found;
  for (std::uint32_t number = 0; number < graph.blocks.size(); ++number) {
    const std::optional<Value> call = call_in_tail(graph, graph[BlockId{number}]);
    if (call && is_wanted(graph[*call])) found.push_back(BlockId{number});
  }
  if (!found.empty() && lends_frame(graph, context)) found.clear();
  return found;
}

}  // namespace

bool loop_tail_recursion(Graph& graph, Context& context) {
  const ir::Function& own = graph.source;
  std::vector<BlockId> blocks = blocks_with_tail_calls(graph, context, [&](const Node& call) {
    const Node& callee = graph[call.operand(0)];
    return callee.op == Op::symbol && callee.symbol() == own.symbol &&
           own.signature_of(call) == own.signature && context.symbols[own.symbol].is_defined;
  });
  if (blocks.empty()) return false;

  const BlockId header = graph.split_block(Graph::entry, 0);
  graph[header].parameters = std::exchange(graph[Graph::entry].parameters, {});
  for (const Value parameter : graph[header].parameters)
    graph[Graph::entry].edges[0].arguments.push_back(
        graph.add_parameter(Graph::entry, graph.type_of(parameter)));
  std::ranges::replace(blocks, Graph::entry, header);
  for (const BlockId block : blocks) {
    Values& code = graph[block].code;
    const std::span<const Value> arguments = graph.list(graph[code.end()[-2]]);
    code.erase(code.end() - 2);
    graph.set_jump(block, {header, {arguments.begin(), arguments.end()}});
  }
  return true;
}

bool mark_tail_calls(Graph& graph, Context& context) {
  if (!context.has_rule(Op::tail_call, Type::none)) return false;
  const ir::Signature& own = context.module.signatures[graph.source.signature];
  const std::vector<BlockId> blocks = blocks_with_tail_calls(graph, context, [&](const Node& call) {
    const ir::Signature& called = context.module.signatures[graph.source.signature_of(call)];
    return !passes_aggregates(called) &&
           (called.results == own.results || (own.results.empty() && is_integer(call.type)));
  });
  for (const BlockId block : blocks) {
    const Value call = graph[block].code.end()[-2];
    graph[call].access.is_tail_call = true;
    const std::uint32_t count = own.results.size();
    graph[graph[block].code.back()] = {
        .op = Op::ret, .in = {0, static_cast<std::uint32_t>(graph.source.lists.size()), count}};
    graph.source.lists.push_back(call);
    graph[block].edges.clear();
  }
  return false;
}

}  // namespace tessera::opt
