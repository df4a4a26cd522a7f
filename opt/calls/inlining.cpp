#include <algorithm>

#include "opt/analysis/loops.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

using ir::Inlining;
using ir::Passing;

/// In the units of `size_of`.
constexpr std::size_t call_size = 4;
constexpr std::size_t small_size = 18;
constexpr std::size_t welcome_size = 80;
constexpr std::size_t caller_size_limit = 3000;
constexpr std::size_t forced_growth_limit = 100'000;
/// A recursive caller would multiply what a callee adds to its frame.
constexpr std::uint64_t frame_growth_limit = 256;

/// Puts a copy of a callee in the place of one call.
class Splicer {
 public:
  Splicer(Graph& graph, const Graph& callee, const ir::Module& module)
      : graph_(graph),
        callee_(callee),
        module_(module),
        signature_(module.signatures[callee.source.signature]),
        values_(callee.value_count(), Value::none),
        blocks_(callee.blocks.size(), BlockId::none),
        first_slot_(graph.source.slots.size()),
        first_variable_(graph.source.variables.size()) {}

  void splice(BlockId block, std::size_t position) {
    ir::Function& into = graph_.source;
    into.slots.insert(into.slots.end(), callee_.source.slots.begin(), callee_.source.slots.end());
    into.variables.insert(into.variables.end(), callee_.source.variables.begin(),
                          callee_.source.variables.end());
    const Node call = graph_[graph_[block].code[position]];
    Values arguments(graph_.list(call).begin(), graph_.list(call).end());
    if (signature_.returns_aggregate()) destination_ = arguments.back();
    arguments.resize(signature_.parameters.size());

    const std::size_t result_count = signature_.returns_aggregate() ? 0 : signature_.results.size();
    rest_ = graph_.split_block(block, position + std::max<std::size_t>(result_count, 1));
    for (std::size_t number = 0; number < result_count; ++number)
      graph_.replace(graph_[block].code[position + number],
                     graph_.add_parameter(rest_, signature_.results[number].type));
    graph_[block].code.erase(graph_[block].code.begin() + position, graph_[block].code.end() - 1);

    for (std::size_t number = 0; number < arguments.size(); ++number) {
      if (signature_.parameters[number].passing != Passing::aggregate) continue;
      const ir::Aggregate& aggregate = module_.aggregates[signature_.parameters[number].aggregate];
      const ir::SlotId slot = into.slots.add({aggregate.size, aggregate.alignment});
      const Value own = graph_.add({.op = Op::slot, .type = module_.layout.pointer, .in = {0, index(slot)}});
      graph_.insert_at_end(block, copy_of(aggregate, own, std::exchange(arguments[number], own)));
    }
    copy_blocks();
    graph_.set_jump(block, {blocks_[Graph::entry], arguments});
  }

 private:
  Value copy_of(const ir::Aggregate& aggregate, Value to, Value from) {
    const ir::Access access{.log_alignment =
                                static_cast<std::uint8_t>(std::countr_zero(aggregate.alignment))};
    return graph_.add(
        {.op = Op::copy_memory,
         .access = access,
         .in = {index(to), index(from), index(graph_.integer(module_.layout.pointer, aggregate.size))}});
  }

  void copy_blocks() {
    for (std::uint32_t number = 0; number < blocks_.size(); ++number) {
      if (!callee_[BlockId{number}].is_removed())
        blocks_[BlockId{number}] = graph_.blocks.add(callee_[BlockId{number}]);
    }
    for (const BlockId id : blocks_) {
      if (id == BlockId::none) continue;
      for (Value& value : graph_[id].parameters) value = values_[value] = copy_node(value);
      for (Value& value : graph_[id].code) value = values_[value] = copy_node(value);
    }
    for (const BlockId id : blocks_) {
      if (id != BlockId::none) link(id);
    }
  }

  Value copy_node(Value value) {
    Node node = callee_[value];
    ir::Function& into = graph_.source;
    if (node.op == Op::constant) return graph_.constant(node.type, callee_.source.bits_of(node));
    if (node.op == Op::slot) node.in[1] += first_slot_;
    if (node.op == Op::get || node.op == Op::set) node.in[1] += first_variable_;
    if (node.op == Op::call) into.lists.push_back(static_cast<Value>(callee_.source.signature_of(node)));
    if (node.op == Op::call || node.op == Op::ret) {
      const std::span<const Value> list = callee_.source.list(node);
      node.in[1] = into.lists.size();
      into.lists.insert(into.lists.end(), list.begin(), list.end());
    } else if (node.op == Op::multiway) {
      const std::span<const ir::Case> cases = callee_.source.cases_of(node);
      node.in[1] = into.cases.size() + 1;
      into.cases.insert(into.cases.end(), cases.data() - 1, cases.data() + cases.size());
    }
    const Value copy = graph_.add(node);
    if (!graph_.positions.empty() && !callee_.positions.empty())
      graph_.positions[copy] = callee_.positions[value];
    return copy;
  }

  void link(BlockId id) {
    const auto renamed = [&](Value value) {
      return values_[value] != Value::none ? values_[value] : values_[value] = copy_node(value);
    };
    for (const Value value : graph_[id].code) graph_.change_operands(value, renamed);
    for (Edge& edge : graph_[id].edges) {
      edge.target = blocks_[edge.target];
      std::ranges::transform(edge.arguments, edge.arguments.begin(), renamed);
    }

    const Node last = graph_.terminator(id);
    if (last.op != Op::ret) return;
    Values results(graph_.list(last).begin(), graph_.list(last).end());
    if (signature_.returns_aggregate())
      graph_.insert_at_end(id, copy_of(module_.aggregates[signature_.results[0].aggregate], destination_,
                                       std::exchange(results, {})[0]));
    graph_.set_jump(id, {rest_, results});
  }

  Graph& graph_;
  const Graph& callee_;
  const ir::Module& module_;
  const ir::Signature& signature_;
  IdVector<Value, Value> values_;
  IdVector<BlockId, BlockId> blocks_;
  std::uint32_t first_slot_;
  std::uint32_t first_variable_;
  BlockId rest_ = BlockId::none;
  Value destination_ = Value::none;
};

std::uint64_t largest_slot(const Graph& graph) {
  std::uint64_t size = 0;
  for (const Block& block : graph.blocks) {
    graph.for_each_use(block, [&](Value value) {
      if (graph.is(value, Op::slot)) size = std::max(size, graph.source.slots[graph[value].slot()].size);
    });
  }
  return size;
}

class Inliner {
 public:
  Inliner(Graph& graph, const Context& context) : graph_(graph), context_(context), size_(size_of(graph)) {}

  bool run() {
    const auto can_inline = [&](const Block& block) {
      return std::ranges::any_of(block.code,
                                 [&](Value value) { return body_called_by(graph_[value]) != nullptr; });
    };
    if (std::ranges::none_of(graph_.blocks, can_inline)) return false;
    const Flow flow(graph_);
    const Profile profile(graph_, flow, Loops(graph_, flow));
    std::vector<BlockId> blocks(flow.order().begin(), flow.order().end());
    std::ranges::stable_sort(blocks, std::greater(),
                             [&](BlockId block) { return profile.frequencies[block]; });

    const std::size_t block_count = graph_.blocks.size();
    for (const BlockId block : blocks) {
      for (std::size_t position = graph_[block].code.size(); position-- > 0;) {
        const Node call = graph_[graph_[block].code[position]];
        const Body* const body = body_called_by(call);
        if (body == nullptr ||
            !is_worthwhile(call, *body, profile.is_cold[block] != 0 ? 0 : profile.frequencies[block]))
          continue;
        size_ += body->size;
        Splicer(graph_, body->graph, context_.module).splice(block, position);
      }
    }
    if (graph_.blocks.size() == block_count) return false;
    graph_.apply_replacements();
    remove_unreachable_blocks(graph_);
    return true;
  }

 private:
  const Body* body_called_by(const Node& call) const {
    if (call.op != Op::call || !graph_.is(call.operand(0), Op::symbol)) return nullptr;
    const std::optional<Body>& body = context_.symbols[graph_[call.operand(0)].symbol()].body;
    if (!body) return nullptr;
    const ir::Signature& called = context_.module.signatures[graph_.source.signature_of(call)];
    const ir::Signature& defined = context_.module.signatures[body->graph.source.signature];
    return called.parameters == defined.parameters && called.results == defined.results ? &*body : nullptr;
  }

  bool is_worthwhile(const Node& call, const Body& body, float frequency) {
    const ir::SymbolId id = graph_[call.operand(0)].symbol();
    const ir::Symbol& callee = context_.module.symbols[id];
    if (callee.inlining == Inlining::always) return size_ < forced_growth_limit;
    if (body.size <= call_size + call.list_size()) return true;
    if (size_ + body.size > caller_size_limit + (body.size <= welcome_size ? 4 * caller_size_limit : 0))
      return false;
    if (frequency == 0 || largest_slot(body.graph) > frame_growth_limit) return false;
    if (callee.linkage == ir::Linkage::internal && !callee.is_kept && context_.symbols[id].use_count == 1)
      return true;

    const Level level = context_.options.level;
    if (level < Level::full) return false;
    std::size_t limit = callee.inlining == Inlining::welcome ? welcome_size
                        : frequency > 2                      ? 2 * small_size
                                                             : small_size;
    limit += 3 * std::ranges::count_if(graph_.list(call),
                                       [&](Value argument) { return is_floating(graph_[argument].op); });
    return body.size <= (level == Level::eager ? 2 * limit : limit);
  }

  Graph& graph_;
  const Context& context_;
  std::size_t size_;
};

}  // namespace

bool inline_calls(Graph& graph, Context& context) {
  return Inliner(graph, context).run();
}

std::size_t size_of(const Graph& graph) {
  std::size_t size = 0;
  for (const Block& block : graph.blocks) {
    for (const Value value : block.code) {
      const Node& node = graph[value];
      const bool is_free = node.op == Op::jump || node.op == Op::ret || node.op == Op::cold ||
                           node.op == Op::trunc ||
                           (node.op == Op::add && graph.is(node.operand(1), Op::constant));
      size += node.op == Op::call || node.op == Op::multiway ? 2 + node.list_size() : is_free ? 0 : 1;
    }
  }
  return size;
}

bool may_be_inlined(const Graph& graph, const Context& context) {
  const ir::Symbol& symbol = context.module.symbols[graph.source.symbol];
  const Context::Facts& facts = context.symbols[graph.source.symbol];
  const bool has_one_use = symbol.linkage == ir::Linkage::internal && facts.use_count == 1;
  const std::size_t limit = symbol.inlining == Inlining::always ? forced_growth_limit
                            : has_one_use                       ? caller_size_limit
                                                                : 3 * welcome_size;
  if (!facts.is_defined || facts.use_count == 0 || symbol.inlining == Inlining::never ||
      size_of(graph) > limit)
    return false;
  return std::ranges::none_of(graph.blocks, [&](const Block& block) {
    return block.is_pinned() || std::ranges::any_of(block.code, [&](Value value) {
             return graph.is(value, Op::va_begin) || graph.is(value, Op::allocate) ||
                    graph.is(value, Op::stack_save);
           });
  });
}

}  // namespace tessera::opt
