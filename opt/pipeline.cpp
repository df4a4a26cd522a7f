// The passes, and their order.
#include "opt/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ir/text/text.hpp"
#include "ir/verify.hpp"
#include "opt/analysis/flow.hpp"
#include "opt/passes.hpp"
#include "support/errors.hpp"

namespace tessera::opt {
namespace {

enum class When : std::uint8_t {
  always,
  with_loops,
  after_change,  ///< If a pass changed something since the last such step.
};

struct Step {
  std::string_view name;
  bool (*run)(Graph&, Context&);  ///< Null for all of `tidying`.
  When when = When::always;
  Level least_level = Level::quick;
};

constexpr Step tidy{"", nullptr};
constexpr Step tidy_again{"", nullptr, When::after_change};

constexpr auto tidying = std::to_array<Step>({
    {"ssa", build_ssa},
    {"branches", simplify_branches},
    {"values", number_values},
    {"dead-code", remove_dead_code},
    {"branches", simplify_branches},
});

constexpr auto early = std::to_array<Step>({
    tidy,
    {"known-calls", expand_known_calls},
    {"inline", inline_calls},
    {"slots", split_slots},
    tidy_again,
    {"slots", split_slots},
    {"tail-recursion", loop_tail_recursion},
    {"thread", thread_jumps},
    tidy_again,
});

constexpr auto late = std::to_array<Step>({
    {"byte-loads", join_byte_loads},
    {"thread", thread_jumps},
    {"rotate", rotate_loops, When::with_loops, Level::small},
    tidy_again,
    {"hoist", hoist_invariants, When::with_loops, Level::small},
    {"close-loops", close_loops, When::with_loops, Level::small},
    {"strength", reduce_strength, When::with_loops, Level::full},
    {"if-convert", convert_ifs},
    {"division", divide_by_constants},
    tidy_again,
    {"dead-stores", remove_dead_stores},
    {"tail-calls", mark_tail_calls, When::always, Level::small},
    {"extensions", extend_at_loads},
    {"sink", sink_values},
    {"dead-code", remove_dead_code},
    {"fast-paths", separate_fast_paths, When::always, Level::full},
});

void inspect(const Graph& graph, std::string_view pass, const Context& context) {
  const Options& options = context.options;
  const bool is_printed = options.printed_passes.contains(pass);
  if (!is_printed && !options.verifies) return;
  const ir::Function function = leave_ssa(graph);
  const std::string& name = context.module.symbols[function.symbol].name;
  if (const auto violation = ir::find_violation(function, context.module))
    throw InternalError(fmt::format("pass '{}' broke function '{}': {}", pass, name, violation->cause));
  if (is_printed)
    options.print(fmt::format("; after {}{}\n", pass, ir::print_function(function, context.module)));
}

void note_function(const Graph& graph, const Context& context) {
  if (TimeReport* const report = context.options.time_report)
    report->set_function(context.module.symbols[graph.source.symbol].name);
}

void run(std::span<const Step> steps, Graph& graph, Context& context) {
  const Options& options = context.options;
  bool has_changed = false;
  std::optional<bool> has_loops;
  for (const Step& step : steps) {
    if (options.level < step.least_level || options.disabled_passes.contains(step.name)) continue;
    if (step.when == When::with_loops && !has_loops) has_loops = Flow(graph, Flow::edges_only).has_cycles();
    if ((step.when == When::with_loops && !*has_loops) || (step.when == When::after_change && !has_changed))
      continue;
    if (step.run == nullptr) {
      run(tidying, graph, context);
      has_changed = false;
      continue;
    }
    {
      const PhaseTimer timer(options.time_report, step.name);
      has_changed |= step.run(graph, context);
    }
    inspect(graph, step.name, context);
  }
}

}  // namespace

void run_early_passes(Graph& graph, Context& context) {
  note_function(graph, context);
  run(early, graph, context);
}

ir::Function run_late_passes(Graph graph, Context& context) {
  note_function(graph, context);
  run(late, graph, context);
  const PhaseTimer timer(context.options.time_report, "leave SSA");
  return leave_ssa(std::move(graph));
}

std::vector<std::string_view> pass_names() {
  std::vector<std::string_view> names;
  for (const std::span<const Step> steps :
       {std::span<const Step>(tidying), std::span<const Step>(early), std::span<const Step>(late)}) {
    for (const Step& step : steps) {
      if (step.run != nullptr && std::ranges::count(names, step.name) == 0) names.push_back(step.name);
    }
  }
  return names;
}

}  // namespace tessera::opt
