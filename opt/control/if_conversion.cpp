#include <algorithm>

#include "opt/analysis/flow.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

constexpr std::size_t arm_size_limit = 2;
constexpr std::size_t select_limit = 2;

/// One way from a branch to where both meet.
struct Arm {
  Values code;
  Edge exit;
};

Arm arm_of(const Graph& graph, const Flow& flow, const Edge& edge) {
  const Block& block = graph[edge.target];
  const auto is_cheap = [&](Value value) {
    const Node& node = graph[value];
    return node.op == Op::jump || (graph.can_speculate(node) && !is_slow(node.op) && is_integer(node.type) &&
                                   !is_float(node.source));
  };
  if (flow.incoming(edge.target).size() != 1 || !block.parameters.empty() ||
      block.code.size() > arm_size_limit + 1 || !std::ranges::all_of(block.code, is_cheap)) {
    return {{}, edge};
  }
  return {{block.code.begin(), block.code.end() - 1}, block.edges[0]};
}

/// A choice between 1 and 0 is the comparison itself, on any machine.
bool can_select(const Graph& graph, const Context& context, Value a, Value b) {
  const bool is_truth = (graph.integer_of(a) == 1 && graph.integer_of(b) == 0) ||
                        (graph.integer_of(a) == 0 && graph.integer_of(b) == 1);
  return a == b || is_truth || context.has_rule(Op::select, graph.type_of(a));
}

}  // namespace

bool convert_ifs(Graph& graph, Context& context) {
  const Flow flow(graph, Flow::edges_only);
  bool has_changed = false;
  for (std::size_t rank = flow.order().size(); rank-- > 0;) {
    const BlockId block = flow.order()[rank];
    if (graph.terminator(block).op != Op::branch) continue;
    Arm yes = arm_of(graph, flow, graph[block].edges[0]);
    const Arm no = arm_of(graph, flow, graph[block].edges[1]);
    if (yes.exit.target != no.exit.target) continue;

    Values& arguments = yes.exit.arguments;
    std::size_t count = 0;
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      const Value other = no.exit.arguments[position];
      count += !can_select(graph, context, arguments[position], other) ? select_limit + 1
               : arguments[position] != other                          ? 1
                                                                       : 0;
    }
    if (count > select_limit) continue;

    for (const Values& code : {yes.code, no.code}) {
      for (const Value value : code) graph.insert_at_end(block, value);
    }
    const Value condition = graph.terminator(block).operand(0);
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      Value& argument = arguments[position];
      if (argument == no.exit.arguments[position]) continue;
      argument = graph.add({.op = Op::select,
                            .type = graph.type_of(argument),
                            .in = {index(condition), index(argument), index(no.exit.arguments[position])}});
      graph.insert_at_end(block, argument);
    }
    graph.set_jump(block, yes.exit);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace tessera::opt
