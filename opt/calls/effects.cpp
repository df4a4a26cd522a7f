#include "opt/calls/effects.hpp"

#include <algorithm>

namespace tessera::opt {

Effects effects_in_c_library(std::string_view name) {
  constexpr std::array constant{"__ctype_b_loc", "__ctype_tolower_loc", "__ctype_toupper_loc",
                                "__errno_location"};
  constexpr std::array reading{"memchr",  "memcmp",  "strchr", "strcmp", "strcspn", "strlen",  "strncmp",
                               "strpbrk", "strrchr", "strspn", "strstr", "tolower", "toupper", "floor",
                               "floorf",  "ceil",    "ceilf",  "trunc",  "round",   "fmin",    "fmax"};
  if (std::ranges::count(constant, name) > 0) return Effects::none;
  return std::ranges::count(reading, name) > 0 ? Effects::reads : Effects::any;
}

Effects effects_of(const Graph& graph, const Context& context) {
  const auto writes = [&](Value value) {
    const Node& node = graph[value];
    return node.access.is_volatile ||
           (has(node.op, ir::writes) && effects_of(node, graph, context) == Effects::any);
  };
  const bool may_write = std::ranges::any_of(
      graph.blocks, [&](const Block& block) { return std::ranges::any_of(block.code, writes); });
  return may_write ? Effects::any : Effects::reads;
}

Effects effects_of(const Node& node, const Graph& graph, const Context& context) {
  if (node.op != Op::call || !graph.is(node.operand(0), Op::symbol)) return Effects::any;
  const ir::Signature& signature = context.module.signatures[graph.source.signature_of(node)];
  const Effects effects = context.symbols[graph[node.operand(0)].symbol()].effects;
  const bool is_plain = signature.parameters.empty() && signature.results.size() == 1;
  if (signature.returns_aggregate()) return Effects::any;
  return effects == Effects::none && !is_plain ? Effects::reads : effects;
}

}  // namespace tessera::opt
