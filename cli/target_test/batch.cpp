#include "cli/target_test/batch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/target_test/case_text.hpp"
#include "cli/target_test/harness.hpp"

namespace tessera::cli::target_test {
namespace {

Case with_rows(Case test, std::size_t first, std::size_t end) {
  test.rows = {test.rows.begin() + first, test.rows.begin() + end};
  return test;
}

/// The IR does not say which NaN an operator gives.
bool agree(const Case& test, std::string expected, const std::string& actual, const ir::DataLayout& layout) {
  if (expected == actual) return true;
  const Field outcome = test.tree.is(ir::Op::store) ? test.cells.back() : result_field(test, layout);
  const auto is_nan = [&](const std::string& state) {
    return __builtin_isnan(
        float_value(outcome.type, read_scalar(layout, outcome.type, &state[outcome.offset])));
  };
  if (!is_float(outcome.type) || !is_nan(expected) || !is_nan(actual)) return false;
  std::copy_n(&actual[outcome.offset], byte_width(outcome.type), &expected[outcome.offset]);
  return expected == actual;
}

/// Those of the one instruction, unless the assembler made more or fewer than there are lines.
Rules rules_at(const Difference& difference, const CompiledFunction& function) {
  if (difference.count != function.listing.size() || difference.position >= difference.count)
    return function.rules;
  const std::vector<unsigned>& rules = function.listing[difference.position].rules;
  return {rules.begin(), rules.end()};
}

/// Those of the line that the assembler refuses, if that is the trouble.
Rules rules_in(const Trouble& trouble, const CompiledFunction& function, std::string_view assembly) {
  const auto line =
      std::ranges::find(function.listing, rejected_line(trouble.what(), assembly), &ListedLine::text);
  return line == function.listing.end() ? function.rules : Rules(line->rules.begin(), line->rules.end());
}

}  // namespace

std::string describe(const Difference& difference) {
  return fmt::format("the encoder's bytes are  {}\nthe assembler's are      {}", difference.encoded,
                     difference.assembled);
}

std::vector<Difference> Examiner::compare_encodings(const Compiled& compiled) const {
  if (checks_round_trip_) toolchain_.check_round_trip(compiled.assembly);
  if (!compares_encodings_) return {};
  const std::string assembled = toolchain_.disassemble(toolchain_.assemble(compiled.assembly));
  return differences(toolchain_.disassemble(compiled.object), assembled);
}

std::vector<Verdict> Examiner::examine_together(std::span<const Case> cases, Compiled& compiled,
                                                bool lists) const {
  ir::Module harness = make_harness(cases, layout_);
  compiler_.compile(harness, {.cases = cases, .lists = lists}, compiled);

  // Bytes that differ from the assembler's may do anything, so they are not run.
  const std::vector<Difference> found = compare_encodings(compiled);
  Compiled listed;
  if (!found.empty()) compiler_.compile(harness, {.cases = cases, .lists = true}, listed);
  std::vector<Verdict> verdicts;
  std::size_t explained = 0;
  for (const Case& test : cases) {
    const std::string name = case_name(verdicts.size());
    Verdict& verdict = verdicts.emplace_back(Verdict{compiled.functions[name].rules});
    if (test.tree.is(ir::Op::call))
      verdict.rules.merge(Rules(compiled.functions[callee_of(test.tree)].rules));
    const auto difference = std::ranges::find(found, name, &Difference::function);
    if (difference == found.end()) continue;
    verdict.fault = {Fault::wrong_encoding, with_rows(test, 0, 1), describe(*difference)};
    verdict.rules = rules_at(*difference, listed.functions[name]);
    ++explained;
  }
  if (explained > 0) return verdicts;
  if (!found.empty()) throw Trouble(fmt::format("in the harness,\n{}", describe(found[0])));

  const States actual = read_states(toolchain_.output_of(compiled), cases, layout_);
  const States expected = expected_states(std::move(harness), cases);
  for (std::size_t number = 0; number < cases.size(); ++number) {
    const Case& test = cases[number];
    for (std::size_t row = 0; row < test.rows.size() && !verdicts[number].fault; ++row) {
      if (agree(test, expected[number][row], actual[number][row], layout_)) continue;
      verdicts[number].fault = {Fault::wrong_value, with_rows(test, row, row + 1), "", expected[number][row],
                                actual[number][row]};
    }
  }
  return verdicts;
}

std::optional<Verdict> Examiner::find_trouble(std::span<const Case> cases,
                                              std::vector<Verdict>& verdicts) const {
  Compiled compiled;
  Verdict whole;
  try {
    std::ranges::move(examine_together(cases, compiled, cases.size() == 1), std::back_inserter(verdicts));
    return std::nullopt;
  } catch (const Trouble& trouble) {
    whole = {rules_in(trouble, compiled.functions[case_name(0)], compiled.assembly),
             Fault{Fault::trouble, cases[0], trouble.what()}};
  }

  if (cases.size() > 1) {
    for (const auto half : {cases.first(cases.size() / 2), cases.subspan(cases.size() / 2)}) {
      if (auto found = find_trouble(half, verdicts)) return found;
    }
    whole.fault->message +=
        fmt::format("\nbut only together with {} other tests, so any may be the cause", cases.size() - 1);
  } else if (const std::size_t count = cases[0].rows.size(); count > 1) {
    std::vector<Verdict> of_parts;
    for (const Case& half : {with_rows(cases[0], 0, count / 2), with_rows(cases[0], count / 2, count)}) {
      if (auto found = find_trouble({&half, 1}, of_parts)) return found;
    }
  }
  return whole;
}

std::vector<Verdict> Examiner::examine(std::span<const Case> cases) const {
  std::vector<Verdict> verdicts;
  if (auto found = find_trouble(cases, verdicts)) verdicts.push_back(std::move(*found));
  return verdicts;
}

Verdict Examiner::examine_trap(const Case& trap) const {
  Compiled compiled;
  std::string message;
  try {
    compiler_.compile(make_harness({&trap, 1}, layout_), {}, compiled);
    if (const auto found = compare_encodings(compiled); !found.empty()) throw Trouble(describe(found[0]));
    if (toolchain_.run(compiled).failure.empty()) throw Trouble("the program goes on after the trap");
  } catch (const Trouble& trouble) {
    return {compiled.functions[case_name(0)].rules, Fault{Fault::trouble, trap, trouble.what()}};
  }
  return {compiled.functions[case_name(0)].rules};
}

}  // namespace tessera::cli::target_test
