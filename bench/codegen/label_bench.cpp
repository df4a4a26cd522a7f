// Times both matchers on the trees of a real program, guards included.
//
//   label_bench [BENCHMARK FLAGS] FILE.i
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "codegen/back_end.hpp"
#include "frontend/c/c.hpp"
#include "targets/registry.hpp"

namespace tessera {
namespace {

using Forests = std::vector<std::vector<codegen::TreeNode>>;

/// One forest for each function, as the compiler labels them.
Forests cut_into_trees(ir::Module module, const codegen::Target& target) {
  codegen::BackEnd back_end(target, module, {});
  Forests forests;
  for (ir::Function& function : module.functions) {
    const std::span<const codegen::TreeNode> nodes = back_end.lower(function).nodes();
    forests.emplace_back(nodes.begin(), nodes.end());
  }
  return forests;
}

void label(benchmark::State& state, const Forests& forests, const codegen::Matcher& matcher,
           codegen::MatcherKind kind) {
  codegen::Labelling labelling(matcher, kind);
  for ([[maybe_unused]] const auto round : state) {
    for (const std::vector<codegen::TreeNode>& nodes : forests) {
      labelling.label(nodes);
      benchmark::DoNotOptimize(labelling.production(nodes.size() - 1, codegen::statement_nonterminal));
    }
  }

  using benchmark::Counter;
  double node_count = 0;
  for (const std::vector<codegen::TreeNode>& nodes : forests) node_count += nodes.size() - 1;
  state.counters["nodes"] = node_count;
  state.counters["per_node"] = Counter(node_count, Counter::kIsIterationInvariantRate | Counter::kInvert);
}

}  // namespace
}  // namespace tessera

int main(int count, char** arguments) {
  using namespace tessera;
  benchmark::Initialize(&count, arguments);
  if (count != 2) {
    std::fputs("usage: label_bench [BENCHMARK FLAGS] FILE.i\n", stderr);
    return 2;
  }

  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    const codegen::Target& target = *targets::all().front();
    const Forests forests =
        cut_into_trees(c::translate({files.load(arguments[1]), {}, target.info, files, diagnostics}), target);
    benchmark::RegisterBenchmark("label/tables", label, std::cref(forests), target.matcher,
                                 codegen::MatcherKind::tables);
    benchmark::RegisterBenchmark("label/dp", label, std::cref(forests), target.matcher,
                                 codegen::MatcherKind::dp);
    benchmark::RunSpecifiedBenchmarks();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", diagnostics.has_errors() ? diagnostics.text().c_str() : error.what());
    return 1;
  }
}
