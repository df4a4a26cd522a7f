#include "cli/bench/reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/src.hpp>
#include <cmath>

namespace tessera::cli {
namespace {

namespace json = boost::json;

constexpr std::size_t most_used_count = 10;

struct RuleUse {
  std::string place;
  std::string pattern;
  std::uint64_t count = 0;
};

/// The most used first. The rows of a loop count apart; a class's rule for its own registers does not count.
std::vector<RuleUse> rule_uses(const Measurement& measurement) {
  const mdesc::Grammar& grammar = measurement.described->grammar();
  std::vector<RuleUse> uses;
  std::optional<unsigned> last;
  for (const mdesc::Production& production : grammar.productions) {
    const mdesc::Rule& rule = grammar.rule_of(production);
    if (std::exchange(last, production.rule) == production.rule ||
        rule.location == grammar.nonterminals[rule.nonterminal].location)
      continue;
    uses.push_back({measurement.described->place_of(rule), generator::production_text(production, grammar),
                    measurement.workload.rule_uses[production.rule]});
  }
  std::ranges::stable_sort(uses, std::greater(), &RuleUse::count);
  return uses;
}

struct Difference {
  std::string_view function;
  Selection first;
  Selection second;
};

/// The functions whose code differs, the largest change of cost first.
std::vector<Difference> differences(const Workload& first, const Workload& second) {
  std::vector<Difference> found;
  for (std::size_t number = 0; number < first.functions.size(); ++number) {
    if (first.selections[number] != second.selections[number])
      found.push_back({first.functions[number].name, first.selections[number], second.selections[number]});
  }
  std::ranges::stable_sort(found, std::greater(), [](const Difference& difference) {
    return std::abs(static_cast<std::int64_t>(difference.second.cost - difference.first.cost));
  });
  return found;
}

// Text

std::string summary_text(const Measurement& measurement) {
  std::string text =
      fmt::format("{}: {} functions, {} trees, {} nodes; ", measurement.described->file().name,
                  measurement.workload.functions.size(), measurement.tree_count, measurement.node_count);
  text += measurement.state_count == 0 ? "its states do not close\n"
                                       : fmt::format("{} states in {} bytes of tables\n",
                                                     measurement.state_count, measurement.table_bytes);
  text += "  matcher  label ns/node  reduce ns/node  cover cost  instructions  code bytes\n";
  for (const Contestant& row : measurement.contestants) {
    text += fmt::format("  {:7}{:15.2f}{:16.2f}{:12}{:14}{:>12}\n", row.name, row.label_ns_per_node,
                        row.reduce_ns_per_node, row.total.cost, row.total.instructions,
                        row.total.bytes == 0 ? "-" : std::to_string(row.total.bytes));
  }
  return text;
}

std::string rules_text(const Measurement& measurement) {
  const std::vector<RuleUse> uses = rule_uses(measurement);
  std::string most = "\nMost used rules:\n";
  std::string never;
  for (std::size_t rank = 0; rank < uses.size(); ++rank) {
    const RuleUse& use = uses[rank];
    if (use.count == 0) {
      never += fmt::format("  {}  {}\n", use.place, use.pattern);
    } else if (rank < most_used_count) {
      most += fmt::format("  {:>8}  {}  {}\n", use.count, use.place, use.pattern);
    }
  }
  return fmt::format("{}\nNever used rules ({} of {}):\n{}", most,
                     std::ranges::count(uses, 0U, &RuleUse::count), uses.size(), never);
}

std::string comparison_text(const Workload& first, const Workload& second) {
  const std::vector<Difference> found = differences(first, second);
  std::string text = fmt::format("\n{} of {} functions differ{}\n", found.size(), first.functions.size(),
                                 found.empty() ? "." : ":");
  if (!found.empty())
    text += fmt::format("  {:>20}{:>20}{:>20}  function\n", "cover cost", "instructions", "code bytes");
  for (const Difference& difference : found) {
    const auto change = [&](std::uint64_t Selection::*figure) {
      return fmt::format("{} -> {}", difference.first.*figure, difference.second.*figure);
    };
    text += fmt::format("  {:>20}{:>20}{:>20}  {}\n", change(&Selection::cost),
                        change(&Selection::instructions), change(&Selection::bytes), difference.function);
  }
  return text;
}

// JSON

json::object json_of(const Selection& selection) {
  return {{"cover_cost", selection.cost},
          {"instructions", selection.instructions},
          {"code_bytes", selection.bytes == 0 ? json::value() : json::value(selection.bytes)}};
}

json::object json_of(const Measurement& measurement) {
  json::object whole{{"description", measurement.described->file().name},
                     {"functions", measurement.workload.functions.size()},
                     {"trees", measurement.tree_count},
                     {"nodes", measurement.node_count},
                     {"states", measurement.state_count},
                     {"table_bytes", measurement.table_bytes}};
  for (const Contestant& row : measurement.contestants) {
    json::object figures = json_of(row.total);
    figures["label_ns_per_node"] = row.label_ns_per_node;
    figures["reduce_ns_per_node"] = row.reduce_ns_per_node;
    for (const json::key_value_pair& figure : figures)
      whole.emplace(figure.key(), json::object{{"tables", nullptr}}).first->value().as_object()[row.name] =
          figure.value();
  }
  json::array rules;
  for (const RuleUse& use : rule_uses(measurement))
    rules.push_back({{"place", use.place}, {"rule", use.pattern}, {"uses", use.count}});
  whole["rules"] = std::move(rules);
  return whole;
}

}  // namespace

std::string as_text(const std::vector<Measurement>& measurements) {
  const Measurement& first = measurements[0];
  if (measurements.size() == 1) return summary_text(first) + rules_text(first);
  return summary_text(first) + '\n' + summary_text(measurements[1]) +
         comparison_text(first.workload, measurements[1].workload);
}

std::string as_json(const std::vector<Measurement>& measurements) {
  json::object whole = json_of(measurements[0]);
  if (measurements.size() == 2) {
    json::array functions;
    for (const Difference& difference : differences(measurements[0].workload, measurements[1].workload)) {
      functions.push_back({{"function", difference.function},
                           {"first", json_of(difference.first)},
                           {"second", json_of(difference.second)}});
    }
    whole["second"] = json_of(measurements[1]);
    whole["differences"] = std::move(functions);
  }
  return json::serialize(whole) + '\n';
}

}  // namespace tessera::cli
