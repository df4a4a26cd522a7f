// A machine extends a value as it loads it. That is lost if the load has several users, or its user is in
// another block. So the load is given one extension, and all its users take their part of that.
#include <algorithm>

#include "opt/passes.hpp"
#include "opt/scalar/node_maker.hpp"

namespace tessera::opt {

bool extend_at_loads(Graph& graph, Context& context) {
  struct Extension {
    Op op = Op::load;
    Type type = Type::none;
    Value result = Value::none;
  };
  IdVector<Value, Extension> of_load(graph.value_count());
  bool has_any = false;
  for (const Block& block : graph.blocks) {
    for (const Value value : block.code) {
      const Node& node = graph[value];
      if ((node.op != Op::sext && node.op != Op::zext) || !graph.is(node.operand(0), Op::load)) continue;
      if (!context.options.is_free({Op::trunc, node.source, node.type})) continue;
      Extension& best = of_load[node.operand(0)];
      if (best.type == Type::none || bit_width(node.type) > bit_width(best.type)) best = {node.op, node.type};
      has_any = true;
    }
  }
  if (!has_any) return false;

  Appender out(graph);
  for (Block& block : graph.blocks) {
    for (const Value value : block.code) {
      Extension& extension = of_load[value];
      if (extension.type == Type::none) {
        out.code.push_back(value);
        continue;
      }
      const Node load = graph[value];
      extension.result = out.convert(extension.op, extension.type, out.code.emplace_back(graph.clone(value)));
      graph[value] = {.op = Op::trunc, .type = load.type, .source = extension.type};
      graph[out.code.emplace_back(value)].in[0] = index(extension.result);
    }
    block.code.assign(out.code.begin(), out.code.end());
    out.code.clear();
  }

  for (const Block& block : graph.blocks) {
    for (const Value value : block.code) {
      Node& node = graph[value];
      if ((node.op != Op::sext && node.op != Op::zext) || index(node.operand(0)) >= of_load.size()) continue;
      const Extension& extension = of_load[node.operand(0)];
      if (extension.op != node.op || bit_width(node.type) > bit_width(extension.type)) continue;
      if (node.type == extension.type) {
        graph.replace(value, extension.result);
      } else {
        node = {
            .op = Op::trunc, .type = node.type, .source = extension.type, .in = {index(extension.result)}};
      }
    }
  }
  graph.apply_replacements();
  return false;
}

}  // namespace tessera::opt
