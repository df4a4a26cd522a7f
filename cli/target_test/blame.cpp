// A test uses many rules besides its own. So the blame goes to the rule whose uses fail most, and most
// surely.
#include "cli/target_test/blame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "cli/target_test/case_text.hpp"
#include "cli/target_test/harness.hpp"
#include "support/bits.hpp"

namespace tessera::cli::target_test {
namespace {

constexpr std::size_t message_limit = 5;
constexpr std::size_t short_listing_size = 24;

std::string entry(std::string_view heading, std::string text) {
  boost::algorithm::replace_all(text, "\n", "\n" + std::string(16, ' '));
  return fmt::format("  {:<14}{}\n", heading, text);
}

std::string value_text(Field field, const std::string& state, const ir::DataLayout& layout) {
  const ir::Bits bits = read_scalar(layout, field.type, &state[field.offset]);
  if (is_integer(field.type)) {
    return fmt::format("{} ({:#x})", static_cast<std::int64_t>(bits.low),
                       zero_extend(bits.low, bit_width(field.type)));
  }
  const std::string encoding =
      bits.high == 0 ? fmt::format("{:#x}", bits.low) : fmt::format("{:#x}{:016x}", bits.high, bits.low);
  return fmt::format("{} ({})", static_cast<long double>(float_value(field.type, bits)), encoding);
}

struct NamedField {
  std::string name;
  Field field;
};

std::vector<NamedField> operands_of(const Case& test) {
  std::vector<NamedField> fields;
  for (const Variable& input : test.inputs) {
    std::string name = input_name(fields.size());
    if (input.home.type != input.type) name += fmt::format(" (the low {} bits count)", bit_width(input.type));
    if (input.area_factor != 0)
      name += input.area_factor == 1 ? " (less the area's address)" : " (less a share of the area's address)";
    fields.push_back({name, input.home});
  }
  for (const Field& cell : test.cells) {
    const std::string name = fmt::format("the {} at area+{}", ir::name(cell.type), cell.offset - area_offset);
    if (std::ranges::count(fields, name, &NamedField::name) == 0) fields.push_back({name, cell});
  }
  return fields;
}

/// The first thing in the state that is wrong.
NamedField wrong_field(const Fault& fault, const ir::DataLayout& layout) {
  const Case& test = fault.test;
  const unsigned at =
      std::ranges::mismatch(fault.expected_state, fault.actual_state).in1 - fault.expected_state.begin();
  std::vector<NamedField> fields = operands_of(test);
  fields.push_back(
      {test.widening ? fmt::format("the result, after {}", info(*test.widening).name) : "the result",
       result_field(test, layout)});
  for (const Field& bystander : test.bystanders)
    fields.push_back({"a value that is live across it", bystander});
  for (const NamedField& named : fields) {
    if (at - named.field.offset < byte_width(named.field.type)) return named;
  }
  const Field byte{ir::Type::i8, at};
  if (at < 2)
    return {at == 0 ? "the mark (1) of the label that it names" : "the mark (2) of the other way", byte};
  const bool is_in_area = test.has_area && at - area_offset < area_size;
  return {is_in_area ? fmt::format("the byte at area+{}", at - area_offset)
                     : fmt::format("the byte at tessera_state+{}", at),
          byte};
}

std::string listing_text(const std::vector<ListedLine>& listing, const Rules& suspects, std::size_t context,
                         const DescribedTarget& described) {
  const auto is_suspect = [&](const ListedLine& line) {
    return std::ranges::any_of(line.rules, [&](unsigned rule) { return suspects.contains(rule); });
  };
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < listing.size() && lines.size() < 2 * short_listing_size; ++at) {
    const auto first = listing.begin() + (at - std::min(at, context));
    const auto end = listing.begin() + std::min(at + context + 1, listing.size());
    if (std::none_of(first, end, is_suspect)) {
      if (context > 0 && (lines.empty() || lines.back() != "  ...")) lines.emplace_back("  ...");
      continue;
    }
    std::vector<unsigned> numbers;
    for (const unsigned rule : listing[at].rules) {
      numbers.push_back(described.files().place_of(described.grammar().rules[rule].location).line);
    }
    lines.push_back(fmt::format("{} {:<44} line {}", is_suspect(listing[at]) ? '>' : ' ', listing[at].text,
                                fmt::join(numbers, ", ")));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string details_of(const Fault& fault, std::optional<unsigned> rule, const DescribedTarget& described,
                       Compiler& compiler) {
  const Case& test = fault.test;
  const ir::DataLayout& layout = described.target().info.layout;
  std::string text = entry("tree", tree_text(test));
  try {
    Compiled compiled;
    compiler.compile(make_harness({&test, 1}, layout), {.cases = {&test, 1}, .lists = true}, compiled);
    const std::vector<ListedLine>& listing = compiled.functions[case_name(0)].listing;
    const std::size_t context = listing.size() <= short_listing_size ? short_listing_size : 3;
    if (rule) text += entry("instructions", listing_text(listing, {*rule}, context, described));
  } catch (const Trouble&) {
    return text + entry("but", fault.message);
  }
  if (fault.kind == Fault::wrong_encoding) return text + entry("but", fault.message);

  std::vector<std::string> inputs;
  for (const auto& [name, field] : operands_of(test))
    inputs.push_back(name + " = " + value_text(field, test.rows[0], layout));
  if (test.pressure != Pressure::none) inputs.emplace_back("all other registers are live");
  if (!inputs.empty()) text += entry("inputs", fmt::format("{}", fmt::join(inputs, "\n")));
  if (fault.kind == Fault::trouble) return text + entry("but", fault.message);

  const auto [name, field] = wrong_field(fault, layout);
  return text + entry("wrong is", name) + entry("expected", value_text(field, fault.expected_state, layout)) +
         entry("actual", value_text(field, fault.actual_state, layout));
}

/// By Ochiai's measure. A test that was made for the rule counts for more.
std::optional<unsigned> likeliest_cause(std::span<const Verdict* const> failed,
                                        const std::vector<unsigned>& passes) {
  std::map<unsigned, double> failures;
  for (const Verdict* verdict : failed) {
    for (const unsigned rule : verdict->rules) failures[rule] += verdict->fault->test.rule == rule ? 1.5 : 1;
  }
  const auto score = [&](const auto& item) {
    return item.second * item.second / (item.second + passes[item.first]);
  };
  return failures.empty() ? std::nullopt
                          : std::optional(std::ranges::max_element(failures, {}, score)->first);
}

}  // namespace

std::string message_at(unsigned rule, std::string_view message, const DescribedTarget& described) {
  const mdesc::Rule& found = described.grammar().any_rule(rule);
  const std::string line(described.files().place_of(found.location).line_text);
  return fmt::format("{}: {}\n{}", described.place_of(found), message,
                     entry("rule", boost::algorithm::trim_copy(line)));
}

std::string report_faults(std::span<const Verdict> verdicts, const DescribedTarget& described,
                          Compiler& compiler) {
  std::vector<const Verdict*> failed;
  std::vector<unsigned> passes(described.grammar().rules.size());
  for (const Verdict& verdict : verdicts) {
    if (verdict.fault) failed.push_back(&verdict);
    for (const unsigned rule : verdict.rules) passes[rule] += verdict.fault ? 0 : 1;
  }

  std::string text;
  for (std::size_t count = 0; count < message_limit && !failed.empty(); ++count) {
    const std::optional<unsigned> rule = likeliest_cause(failed, passes);
    const auto group = std::stable_partition(failed.begin(), failed.end(), [&](const Verdict* verdict) {
      return rule && !verdict->rules.contains(*rule);
    });
    const auto rank = [&](const Verdict* verdict) {
      const Case& test = verdict->fault->test;
      return std::tuple(verdict->fault->kind, test.pressure, test.rule != rule, test.code_padding.size(),
                        verdict->rules.size());
    };
    const Fault& clearest = *(*std::ranges::min_element(group, failed.end(), {}, rank))->fault;
    const std::size_t size = failed.end() - group;
    text += rule ? message_at(
                       *rule,
                       fmt::format("error: this rule fails {} of its {} tests", size, size + passes[*rule]),
                       described)
                 : fmt::format("{}: error: a tree cannot be compiled\n", described.file().name);
    text += details_of(clearest, rule, described, compiler);
    failed.erase(group, failed.end());
  }
  if (!failed.empty())
    text += fmt::format("{} more tests fail, in other rules; these may share a definition.\n", failed.size());
  return text;
}

std::string report_harness(std::string_view purpose, std::string_view trouble, const Compiled& compiled,
                           const Rules& trusted, const DescribedTarget& described) {
  std::string text = fmt::format("{}: error: a program that only {} fails, so no other test is tried\n{}",
                                 described.file().name, purpose, entry("because", std::string(trouble)));
  std::vector<ListedLine> listing;
  for (const auto& [name, function] : compiled.functions) {
    listing.insert(listing.end(), function.listing.begin(), function.listing.end());
  }
  for (const unsigned rule : compiled.rules()) {
    if (trusted.contains(rule)) continue;
    const std::string lines = listing_text(listing, {rule}, 0, described);
    text += message_at(rule, "note: this rule may be the cause", described);
    if (!lines.empty()) text += entry("as in", lines.substr(2, lines.find('\n') - 2));
  }
  return text;
}

}  // namespace tessera::cli::target_test
