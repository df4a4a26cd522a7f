#include "opt/output/coalescing.hpp"

#include <algorithm>
#include <map>

#include "support/step_budget.hpp"

namespace tessera::opt {
namespace {

constexpr std::int64_t shared_steps = 300'000;
constexpr std::int64_t steps_per_use = 8;

/// From the first point of each run to its last. Node N reads at point 2N and writes at point 2N + 1.
using Runs = std::map<std::uint32_t, std::uint32_t>;

struct Use {
  BlockId block;
  std::uint32_t point;
};

/// Values that share a variable.
struct Web {
  std::uint32_t parent;
  Value first;
  std::vector<Use> uses{};
  Runs runs{};
  bool is_walked = false;
};

bool overlap(const Runs& few, const Runs& many) {
  return std::ranges::any_of(few, [&](const auto& run) {
    const auto after = many.upper_bound(run.second);
    return after != many.begin() && std::prev(after)->second >= run.first;
  });
}

class Coalescer {
 public:
  Coalescer(Graph& graph, const Flow& flow)
      : graph_(graph),
        flow_(flow),
        webs_of_(graph.value_count(), no_web),
        definitions_(graph.value_count()),
        extents_(graph.blocks.size()),
        visits_(graph.blocks.size()) {}

  IdVector<Value, ir::VariableId> run(const Frequencies& frequencies) {
    struct Wish {
      float frequency;
      std::uint32_t parameter;
      std::uint32_t argument;
    };
    std::vector<Wish> wishes;
    for (const BlockId block : flow_.order().subspan(1)) {
      for (std::size_t position = 0; position < graph_[block].parameters.size(); ++position) {
        const std::uint32_t parameter = web_of(graph_[block].parameters[position]);
        for (const Incoming& edge : flow_.incoming(block)) {
          const Value argument = graph_[edge.from].edges[edge.number].arguments[position];
          if (!is_floating(graph_[argument].op))
            wishes.push_back(
                {std::min(frequencies[edge.from], frequencies[block]), parameter, web_of(argument)});
        }
      }
    }
    if (!wishes.empty()) find_uses();
    std::ranges::stable_sort(wishes, std::greater(), &Wish::frequency);
    for (const Wish& wish : wishes) unite(root(wish.parameter), root(wish.argument));

    IdVector<Value, ir::VariableId> variables(graph_.value_count(), ir::VariableId::none);
    std::vector<ir::VariableId> of_web(webs_.size(), ir::VariableId::none);
    for (const BlockId block : flow_.order().subspan(1)) {
      for (const Value parameter : graph_[block].parameters) {
        ir::VariableId& variable = of_web[root(webs_of_[parameter])];
        if (variable == ir::VariableId::none)
          variable = graph_.source.variables.add(graph_.type_of(parameter));
      }
    }
    for (std::uint32_t web = 0; web < webs_.size(); ++web) variables[webs_[web].first] = of_web[root(web)];
    return variables;
  }

 private:
  static constexpr std::uint32_t no_web = UINT32_MAX;

  struct Visit {
    Value value = Value::none;
    std::uint32_t last = 0;
  };

  std::uint32_t web_of(Value value) {
    if (webs_of_[value] == no_web) webs_.push_back({webs_of_[value] = webs_.size(), value});
    return webs_of_[value];
  }

  std::uint32_t root(std::uint32_t web) {
    while (webs_[web].parent != web) web = webs_[web].parent = webs_[webs_[web].parent].parent;
    return web;
  }

  void find_uses() {
    std::uint32_t point = 0;
    for (const BlockId id : flow_.order()) {
      const Block& block = graph_[id];
      const auto use = [&](Value value) {
        if (webs_of_[value] != no_web) webs_[webs_of_[value]].uses.push_back({id, point});
      };
      extents_[id].first = point;
      for (const Value parameter : block.parameters) definitions_[parameter] = {id, point};
      for (const Value value : block.code) {
        // Further results are written together with the first.
        point += graph_.is(value, Op::result) ? 0 : 2;
        graph_.source.for_each_operand(graph_[value], use);
        definitions_[value] = {id, point + 1};
      }
      for (const Edge& edge : block.edges) std::ranges::for_each(edge.arguments, use);
      extents_[id].second = point + 1;
      point += 2;
    }
  }

  /// False if the walk takes too long.
  bool find_runs(Web& web) {
    if (std::exchange(web.is_walked, true)) return !web.runs.empty();
    budget_.start_walk(steps_per_use * web.uses.size());
    const Use definition = definitions_[web.first];
    std::vector<BlockId> blocks{definition.block};
    visits_[definition.block] = {web.first, definition.point};
    const auto reach = [&](Use use) {
      Visit& visit = visits_[use.block];
      if (visit.value != web.first) {
        visit = {web.first, use.point};
        blocks.push_back(use.block);
      }
      visit.last = std::max(visit.last, use.point);
    };
    std::ranges::for_each(web.uses, reach);
    for (std::size_t done = 1; done < blocks.size(); ++done) {
      budget_.spend(flow_.incoming(blocks[done]).size());
      if (budget_.is_spent()) return false;
      for (const Incoming& edge : flow_.incoming(blocks[done]))
        reach({edge.from, extents_[edge.from].second});
    }

    std::ranges::sort(blocks, {}, [&](BlockId block) { return extents_[block].first; });
    for (const BlockId block : blocks) {
      const std::uint32_t first = block == definition.block ? definition.point : extents_[block].first;
      if (!web.runs.empty() && web.runs.rbegin()->second + 1 == first) {
        web.runs.rbegin()->second = visits_[block].last;
      } else {
        web.runs.emplace_hint(web.runs.end(), first, visits_[block].last);
      }
    }
    return true;
  }

  void unite(std::uint32_t a, std::uint32_t b) {
    if (a == b || !find_runs(webs_[a]) || !find_runs(webs_[b])) return;
    if (webs_[a].runs.size() > webs_[b].runs.size()) std::swap(a, b);
    if (overlap(webs_[a].runs, webs_[b].runs)) return;
    webs_[b].runs.merge(webs_[a].runs);
    webs_[a].parent = b;
  }

  Graph& graph_;
  const Flow& flow_;
  std::vector<Web> webs_;
  IdVector<Value, std::uint32_t> webs_of_;
  IdVector<Value, Use> definitions_;
  IdVector<BlockId, std::pair<std::uint32_t, std::uint32_t>> extents_;
  IdVector<BlockId, Visit> visits_;
  StepBudget budget_{shared_steps};
};

}  // namespace

IdVector<Value, ir::VariableId> coalesce(Graph& graph, const Flow& flow, const Frequencies& frequencies) {
  return Coalescer(graph, flow).run(frequencies);
}

}  // namespace tessera::opt
