#include "cli/bench/measurement.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "cli/options.hpp"
#include "cli/tools.hpp"
#include "codegen/back_end.hpp"
#include "generator/generate.hpp"
#include "generator/table_layout.hpp"
#include "support/files.hpp"

namespace tessera::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Compiles the generated matcher as the build would, and loads it for good.
codegen::Matcher build_matcher(const DescribedTarget& described) {
  const TemporaryFolder folder;
  const std::string library = folder.path_of("matcher.so");
  Diagnostics diagnostics(described.files());
  write_file(folder.path_of("matcher.cpp"),
             generator::generate(described.file(), generator::MatcherKind::tables, diagnostics));
  const char* const compiler = std::getenv("CXX");
  run_tool({compiler != nullptr ? compiler : "c++", "-std=c++20", "-O2", "-shared", "-fPIC",
            "-fvisibility=hidden", "-w", "-DTESSERA_DEFINE_TARGET", "-DTESSERA_MATCHER_ENTRY=tessera_matcher",
            "-I", installation() / "lib/tessera/headers", folder.path_of("matcher.cpp"), "-o", library});
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw InputError(dlerror());
  codegen::Matcher matcher;
  reinterpret_cast<void (*)(codegen::Matcher*)>(dlsym(handle, "tessera_matcher"))(&matcher);
  return matcher;
}

/// For each contestant, the least that `time(kind)` gives. They take turns, so a busy moment harms all alike.
template <class Time>
std::vector<Clock::duration> best_times(const std::vector<MatcherKind>& kinds, Time time) {
  constexpr int least_rounds = 5;
  std::vector best(kinds.size(), Clock::duration::max());
  const Clock::time_point end = Clock::now() + 400ms;
  for (int round = 0; round < least_rounds || Clock::now() < end; ++round) {
    for (std::size_t number = 0; number < kinds.size(); ++number)
      best[number] = std::min(best[number], time(kinds[number]));
  }
  return best;
}

struct NoWriter final : codegen::Writer {
  void add(const codegen::MachineFunction&) override {}
  void add(const ir::Data&) override {}
  std::string finish() override { return {}; }
};

Clock::duration reduction_time(const std::vector<ir::Module>& modules, const Target& target,
                               MatcherKind kind) {
  TimeReport report;
  NoWriter writer;
  for (ir::Module module : modules)
    codegen::BackEnd(target, module, {.matcher = kind, .time_report = &report}).write_module(writer);
  return report.spent_in("reduce");
}

std::size_t bytes_of(const generator::TableLayout& tables) {
  const std::size_t words = tables.rows.size() + tables.transitions.size() + tables.outcomes.size();
  return tables.choices.size() * sizeof(std::uint16_t) + words * sizeof(codegen::Transition) +
         std::span(tables.terminals).size_bytes();
}

Selection total_of(const Workload& workload) {
  Selection total;
  for (const Selection& selection : workload.selections)
    total = {total.cost + selection.cost, total.instructions + selection.instructions,
             total.bytes + selection.bytes};
  return total;
}

}  // namespace

Measurement measure(const std::vector<ir::Module>& modules,
                    std::shared_ptr<const DescribedTarget> described) {
  Target target = described->target();
  if (described->is_interpreted()) target.matcher = build_matcher(*described);
  const mdesc::Grammar& grammar = described->grammar();
  Measurement result{std::move(described)};
  if (const auto tables = generator::lay_out_tables(grammar)) {
    result.state_count = tables->state_count;
    result.table_bytes = bytes_of(*tables);
  }
  result.workload = select_all(modules, grammar, target, MatcherKind::tables);
  for (const FunctionTrees& function : result.workload.functions) {
    result.node_count += function.nodes.size() - 1;
    result.tree_count += function.roots.size();
  }
  if (result.node_count == 0) throw InputError("these files define no function");

  std::vector kinds{MatcherKind::tables, MatcherKind::dp, MatcherKind::munch};
  if (target.matcher.label_by_tables == nullptr) kinds.erase(kinds.begin());
  // A small input is labelled several times between two looks at the clock.
  const std::size_t repeats = 1 + 100'000 / result.node_count;
  std::map<MatcherKind, codegen::Labelling> labellings;
  const auto labelling_times = best_times(kinds, [&](MatcherKind kind) {
    codegen::Labelling& labelling = labellings.try_emplace(kind, target.matcher, kind).first->second;
    const Clock::time_point start = Clock::now();
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      for (const FunctionTrees& function : result.workload.functions) labelling.label(function.nodes);
    }
    return Clock::now() - start;
  });
  const auto reduction_times =
      best_times(kinds, [&](MatcherKind kind) { return reduction_time(modules, target, kind); });

  constexpr std::array names{"tables", "dp", "munch"};
  for (std::size_t number = 0; number < kinds.size(); ++number) {
    const auto per_node = [&](Clock::duration time) {
      return std::chrono::duration<double, std::nano>(time).count() / result.node_count;
    };
    const MatcherKind kind = kinds[number];
    result.contestants.push_back(
        {names[index(kind)], per_node(labelling_times[number]) / repeats, per_node(reduction_times[number]),
         total_of(number == 0 ? result.workload : select_all(modules, grammar, target, kind))});
  }
  return result;
}

}  // namespace tessera::cli
