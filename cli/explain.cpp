// tessera explain
#include <fmt/core.h>

#include <algorithm>

#include "cli/explain/reports.hpp"
#include "cli/sources.hpp"
#include "cli/targets.hpp"
#include "cli/tool_options.hpp"
#include "cli/tools.hpp"
#include "cli/translator.hpp"
#include "support/files.hpp"

namespace tessera::cli {
namespace {

const Tool tool{
    "Usage: tessera explain [FLAGS] [DESCRIPTION] FILE [FUNCTION]\n"
    "       tessera explain [FLAGS] [DESCRIPTION] 'TREE'\n\n"
    "Shows the trees of a function, or one such as 'add(a, shl(b, 2))', with their costs, covers and "
    "instructions.\n",
    {{"target", "NAME", "use the description of this target"},
     {"function", "NAME", "only this function of the file"},
     {"tree", "TREE", "a tree in the notation of patterns"},
     {"why-not", "LINE", "tell what kept out the rule on this line"},
     {"format", "FORMAT", "text (the default), dot, or svg by Graphviz"},
     {",o", "FILE", "write to FILE"}},
    true};

Subjects subjects_of_file(const ToolOptions& given, const std::shared_ptr<const DescribedTarget>& described) {
  const Options options =
      *parse_options(given.words, Driver::compile, [&](const std::string&) { return target_of(described); });
  Words files;
  std::optional<std::string> function;
  if (given.has("function")) function = given.flags.at("function");
  for (const Input& input : options.inputs) {
    const bool names_function = !files.empty() && !function && input.text.find('.') == std::string::npos;
    if (input.is_file) (names_function ? function.emplace() : files.emplace_back()) = input.text;
  }
  if (files.size() != 1 || !is_source(kind_by_extension(files[0])))
    throw UsageError("explain takes one source file, or one tree");
  return subjects_of(Translator(options).to_module(files[0]), function, *described);
}

Subjects find_subjects(ToolOptions given, const std::shared_ptr<const DescribedTarget>& described) {
  const Words& words = given.words;
  if (!given.has("tree") && words.size() == 1 && !std::filesystem::exists(words[0]) &&
      (words[0].find_first_of("( ") != std::string::npos || words[0].find('.') == std::string::npos) &&
      !words[0].starts_with('-')) {
    given.flags["tree"] = std::exchange(given.words, {})[0];
  }
  if (!given.has("tree")) return subjects_of_file(given, described);
  if (!words.empty()) throw UsageError(fmt::format("'{}' has no use beside a tree", words[0]));
  const mdesc::Grammar& grammar = described->grammar();
  const ir::Type preferred = grammar.is_machine ? described->target().info.layout.c_int : ir::Type::none;
  return subjects_of(read_tree(given.flags.at("tree"), grammar, preferred), *described);
}

std::string text_of(const std::deque<Cover>& covers, const ToolOptions& given,
                    const DescribedTarget& described) {
  std::vector<const mdesc::Production*> rule;
  if (given.has("why-not")) rule = productions_at(given.flags.at("why-not"), described);
  std::string text;
  for (const Cover& cover : covers) {
    const std::string verdicts = why_not(rule, cover);
    if (!rule.empty() && verdicts.empty()) continue;
    text += (text.empty() ? "" : "\n") + as_text(cover);
    if (!rule.empty()) text += fmt::format("The rule at {}:\n{}", cover.place_of(*rule[0]), verdicts);
  }
  if (rule.empty() || !text.empty()) return text;
  return fmt::format("The rule at {}, '{}', fits no node: none has the root of its pattern.\n",
                     described.place_of(described.grammar().rule_of(*rule[0])),
                     generator::production_text(*rule[0], described.grammar()));
}

std::string as_svg(const std::string& dot) {
  const TemporaryFolder folder;
  write_file(folder.path_of("cover.dot"), dot);
  try {
    run_tool({"dot", "-Tsvg", "-O", folder.path_of("cover.dot")});
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) + "; it comes with the package graphviz");
  }
  return read_file(folder.path_of("cover.dot.svg"));
}

}  // namespace

int explain_command(const Words& arguments) {
  std::optional<ToolOptions> given = parse_tool_options(arguments, tool);
  if (!given) return success;
  const std::string format = given->value_or("format", "text");
  if (format != "text" && format != "dot" && format != "svg")
    throw UsageError("--format takes text, dot or svg, not '" + format + "'");
  if (format != "text" && given->has("why-not")) throw UsageError("--why-not answers in text only");
  const std::string output = given->value_or("-o", "-");
  for (const std::string& word : given->words) refuse_to_overwrite(word, output);
  const Words descriptions = take_descriptions(*given);
  if (descriptions.size() > 1) throw UsageError("explain takes one description");

  const auto described = open_described(descriptions[0]);
  const Subjects subjects = find_subjects(*given, described);
  std::deque<Cover> covers;
  for (const Subject& subject : subjects.trees) covers.emplace_back(subject, *described);
  write_file(output, format == "text"  ? text_of(covers, *given, *described)
                     : format == "dot" ? as_dot(covers)
                                       : as_svg(as_dot(covers)));

  if (std::ranges::any_of(covers, [](const Cover& cover) { return cover.tiles.empty(); }))
    return faulty_input;
  if (subjects.failure) throw InputError(*subjects.failure);
  return success;
}

}  // namespace tessera::cli
