// Callees are optimised before their callers, so that what is inlined is already small.
#include "opt/optimise.hpp"

#include <algorithm>
#include <set>

#include "opt/calls/effects.hpp"
#include "opt/passes.hpp"
#include "opt/pipeline.hpp"

namespace tessera::opt {
namespace {

using ir::SymbolId;

template <class Visit>
void for_each_symbol(const ir::Function& function, Visit visit) {
  for (const Node& node : function.nodes) {
    if (node.op == Op::symbol) visit(node.symbol());
  }
}

class ModuleOptimiser {
 public:
  ModuleOptimiser(ir::Module& module, const Options& options)
      : module_(module),
        context_{module, options, {}},
        functions_(module.symbols.size(), nullptr),
        is_needed_(module.symbols.size()) {}

  void run() {
    gather_facts();
    for (const ir::Symbol& symbol : module_.symbols) {
      if (symbol.alias_of != SymbolId::none) need(symbol.alias_of);
    }
    for (ir::Function* function : callees_first()) begin(*function);
    for (const ir::Data& data : module_.data) {
      for (const ir::DataAddress& address : data.addresses) need(address.symbol);
    }
    while (!open_.empty()) {
      ir::Function& function = *open_.back();
      open_.pop_back();
      std::optional<Body>& body = context_.symbols[function.symbol].body;
      if (body) function = run_late_passes(std::exchange(body, std::nullopt)->graph, context_);
      for_each_symbol(function, [&](SymbolId symbol) { need(symbol); });
    }
    // A function that is dropped becomes an import that nothing uses.
    std::erase_if(module_.functions, [&](const ir::Function& function) {
      if (is_needed_[function.symbol] == 0) module_.symbols[function.symbol].linkage = ir::Linkage::external;
      return is_needed_[function.symbol] == 0;
    });
  }

 private:
  bool is_final(SymbolId id) const {
    const ir::Symbol& symbol = module_.symbols[id];
    return symbol.linkage == ir::Linkage::internal ||
           (symbol.linkage == ir::Linkage::external &&
            (symbol.is_hidden || !context_.options.for_shared_library));
  }

  void gather_facts() {
    IdVector<SymbolId, Context::Facts>& symbols = context_.symbols;
    symbols.resize(module_.symbols.size());
    for (const ir::Data& data : module_.data) {
      for (const ir::DataAddress& address : data.addresses) ++symbols[address.symbol].use_count;
      if (!is_final(data.symbol)) continue;
      symbols[data.symbol].is_defined = true;
      symbols[data.symbol].size = data.size;
      if (data.is_constant) symbols[data.symbol].constant = &data;
    }
    for (ir::Function& function : module_.functions) {
      functions_[function.symbol] = &function;
      symbols[function.symbol].has_code = true;
      symbols[function.symbol].is_defined = is_final(function.symbol);
      for_each_symbol(function, [&](SymbolId symbol) { ++symbols[symbol].use_count; });
    }
    for (std::uint32_t number = 0; number < symbols.size(); ++number) {
      const SymbolId target = module_.symbols[SymbolId{number}].alias_of;
      if (target == SymbolId::none) continue;
      ++symbols[target].use_count;
      symbols[SymbolId{number}].has_code = symbols[target].has_code;
    }
    for (std::uint32_t number = 0; context_.options.knows_c_library && number < symbols.size(); ++number) {
      const ir::Symbol& symbol = module_.symbols[SymbolId{number}];
      Context::Facts& facts = symbols[SymbolId{number}];
      if (symbol.kind == ir::SymbolKind::function && symbol.linkage == ir::Linkage::external &&
          !facts.has_code)
        facts.effects = effects_in_c_library(symbol.name);
    }
  }

  std::vector<ir::Function*> callees_first() const {
    std::vector<ir::Function*> order;
    IdVector<SymbolId, std::uint8_t> is_seen(functions_.size());
    std::vector<std::pair<ir::Function*, std::uint32_t>> path;
    const auto enter = [&](SymbolId symbol) {
      if (functions_[symbol] != nullptr && std::exchange(is_seen[symbol], 1) == 0)
        path.emplace_back(functions_[symbol], 0);
    };
    for (const ir::Function& root : module_.functions) {
      for (enter(root.symbol); !path.empty();) {
        auto& [function, next] = path.back();
        if (next == function->nodes.size()) {
          order.push_back(function);
          path.pop_back();
        } else if (const Node& node = function->nodes[Value{next++}]; node.op == Op::symbol) {
          enter(node.symbol());
        }
      }
    }
    return order;
  }

  /// One that may be inlined is finished only if it is still needed after that.
  void begin(ir::Function& function) {
    const SymbolId id = function.symbol;
    const ir::Symbol& symbol = module_.symbols[id];
    const bool names_blocks = std::ranges::any_of(
        function.blocks, [](const ir::Block& block) { return block.symbol != SymbolId::none; });
    if (symbol.linkage != ir::Linkage::internal || symbol.is_kept || names_blocks) need(id);
    // Control comes back to such a call by a way that the graph does not show.
    bool returns_twice = std::ranges::count(function.nodes, Op::landing, &Node::op) > 0;
    for_each_symbol(function, [&](SymbolId used) { returns_twice |= module_.symbols[used].returns_twice; });
    if (returns_twice) return;

    const PhaseTimer timer(context_.options.time_report, "enter SSA");
    std::set<SymbolId> own_callees;
    for_each_symbol(function, [&](SymbolId used) {
      if (context_.symbols[used].use_count == 1 && context_.symbols[used].body) own_callees.insert(used);
    });
    Graph graph(std::exchange(function, {}));
    function.symbol = id;
    run_early_passes(graph, context_);
    drop_unused(std::move(own_callees), graph);
    if (context_.symbols[id].is_defined) context_.symbols[id].effects = effects_of(graph, context_);
    if (may_be_inlined(graph, context_)) {
      const std::size_t size = size_of(graph);
      context_.symbols[id].body = {std::move(graph), size};
    } else {
      function = run_late_passes(std::move(graph), context_);
    }
  }

  /// Frees the bodies that their only user has taken in. A chain of them would keep a copy for each link.
  void drop_unused(std::set<SymbolId> callees, const Graph& user) {
    if (callees.empty()) return;
    for (const Block& block : user.blocks) {
      user.for_each_use(block, [&](Value value) {
        if (user.is(value, Op::symbol)) callees.erase(user[value].symbol());
      });
    }
    for (const SymbolId callee : callees) {
      if (is_needed_[callee] == 0) context_.symbols[callee].body.reset();
    }
  }

  void need(SymbolId symbol) {
    if (functions_[symbol] != nullptr && std::exchange(is_needed_[symbol], 1) == 0)
      open_.push_back(functions_[symbol]);
  }

  ir::Module& module_;
  Context context_;
  IdVector<SymbolId, ir::Function*> functions_;
  IdVector<SymbolId, std::uint8_t> is_needed_;
  std::vector<ir::Function*> open_;
};

}  // namespace

void optimise(ir::Module& module, const Options& options) {
  if (options.level != Level::none) ModuleOptimiser(module, options).run();
  if (options.time_report != nullptr) options.time_report->set_function({});
}

}  // namespace tessera::opt
