#include <algorithm>

#include "opt/analysis/aliases.hpp"
#include "opt/loops/preheaders.hpp"
#include "opt/passes.hpp"

namespace tessera::opt {
namespace {

constexpr std::size_t write_limit = 24;

class Hoister {
 public:
  Hoister(Graph& graph, const Context& context)
      : graph_(graph),
        context_(context),
        prepared_(graph),
        loops_(prepared_.loops),
        profile_(graph, prepared_.flow, loops_),
        aliases_(graph, context),
        summaries_(loops_.all().size()) {}

  void run() {
    for (const BlockId block : loops_.order()) {
      if (loops_.around(block) != LoopId::none) summarise(block, summaries_[loops_.around(block)]);
    }
    for (std::uint32_t number = 0; number < summaries_.size(); ++number) {
      const Loop& loop = loops_[LoopId{number}];
      const Summary& summary = summaries_[LoopId{number}];
      if (prepared_.preheader(loop) != BlockId::none) hoist_from(loop, summary);
      if (loop.parent == LoopId::none) continue;
      Summary& outer = summaries_[loop.parent];
      outer.calls |= summary.calls;
      if (outer.writes.size() <= write_limit)
        outer.writes.insert(outer.writes.end(), summary.writes.begin(), summary.writes.end());
    }
  }

 private:
  struct Summary {
    std::vector<BlockId> own_blocks;
    Values writes;
    bool calls = false;  ///< In a block that is not cold.
  };

  void summarise(BlockId block, Summary& summary) const {
    summary.own_blocks.push_back(block);
    for (const Value value : graph_[block].code) {
      if (aliases_.writes(graph_[value]) && summary.writes.size() <= write_limit)
        summary.writes.push_back(value);
      summary.calls |=
          graph_.is(value, Op::call) && !is_constant_call(graph_[value]) && profile_.is_cold[block] == 0;
    }
  }

  bool is_constant_call(const Node& node) const {
    return effects_of(node, graph_, context_) == Effects::none;
  }

  void hoist_from(const Loop& loop, const Summary& summary) {
    const BlockId preheader = prepared_.preheader(loop);
    for (const BlockId block : summary.own_blocks) {
      if (profile_.frequencies[block] < 1.5F * profile_.frequencies[preheader]) continue;
      // Up to the first thing that may not return, the header runs whenever the loop is entered.
      bool is_certain = block == loop.header;
      std::erase_if(graph_[block].code, [&](Value value) {
        const Node node = graph_[value];
        is_certain = is_certain && node.op != Op::call && !node.access.is_volatile;
        bool is_invariant = true;
        graph_.source.for_each_operand(node, [&](Value operand) {
          is_invariant = is_invariant && prepared_.is_invariant(operand, loop);
        });
        // Few registers survive a call, and reading a value back from the frame costs as much as most.
        if (!is_invariant || !can_move(node, summary, is_certain) ||
            (summary.calls && !is_slow(node.op) && node.op != Op::call))
          return false;
        graph_.insert_at_end(preheader, value);
        prepared_.homes[value] = preheader;
        return true;
      });
    }
  }

  bool can_move(const Node& node, const Summary& summary, bool is_certain) const {
    if (is_pure(node.op)) return graph_.can_speculate(node) || is_certain;
    if (node.op != Op::load || node.access.is_volatile) return is_constant_call(node);
    const Area area = aliases_.area_of(node);
    if (!is_certain && !aliases_.is_readable(area)) return false;
    return summary.writes.size() <= write_limit && std::ranges::none_of(summary.writes, [&](Value write) {
             return aliases_.may_change(graph_[write], area);
           });
  }

  Graph& graph_;
  const Context& context_;
  PreparedLoops prepared_;
  const Loops& loops_;
  Profile profile_;
  Aliases aliases_;
  IdVector<LoopId, Summary> summaries_;
};

}  // namespace

bool hoist_invariants(Graph& graph, Context& context) {
  Hoister(graph, context).run();
  return false;
}

}  // namespace tessera::opt
