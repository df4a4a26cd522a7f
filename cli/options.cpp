#include "cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <filesystem>
#include <span>
#include <sstream>

#include "cli/faults.hpp"
#include "cli/features.hpp"
#include "cli/gcc_words.hpp"
#include "cli/tools.hpp"

namespace tessera::cli {
namespace {

namespace po = boost::program_options;

template <class T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

template <class T>
T choose(std::string_view flag, const std::string& value, Choices<T> choices) {
  std::string names;
  for (const auto& [name, choice] : choices) {
    if (name == value) return choice;
    names.append(names.empty() ? "" : ", ").append(name);
  }
  throw UsageError(fmt::format("{} takes one of {}, not '{}'", flag, names, value));
}

c::Standard standard_named(const std::string& name) {
  return choose<c::Standard>("-std=", name,
                             {{"c89", {1989, false}},
                              {"c90", {1989, false}},
                              {"c99", {1999, false}},
                              {"c11", {2011, false}},
                              {"c17", {2017, false}},
                              {"c18", {2017, false}},
                              {"iso9899:1990", {1989, false}},
                              {"iso9899:1999", {1999, false}},
                              {"iso9899:2011", {2011, false}},
                              {"c1x", {2011, false}},
                              {"gnu1x", {2011, true}},
                              {"gnu89", {1989, true}},
                              {"gnu90", {1989, true}},
                              {"gnu99", {1999, true}},
                              {"gnu11", {2011, true}},
                              {"gnu17", {2017, true}},
                              {"gnu18", {2017, true}}});
}

void apply_standard(Options& options, const std::string& name) {
  if (name == "iso7185") {
    options.pascal.is_strict = true;
  } else {
    options.c.preprocess.standard = standard_named(name);
  }
}

const std::string& pass_named(const std::string& name) {
  const std::vector<std::string_view> names = opt::pass_names();
  if (std::ranges::count(names, name) > 0) return name;
  throw UsageError(fmt::format("there is no pass '{}'; the passes are {}", name, fmt::join(names, ", ")));
}

void disable_pass(Options& options, const std::string& name) {
  if (name == "peephole") {
    options.back_end.runs_peephole = false;
  } else if (name == "align-loops") {
    options.back_end.aligns_loops = false;
  } else {
    options.optimiser.disabled_passes.insert(pass_named(name));
  }
}

void add_linker_flag(Options& options, std::string flag) {
  options.inputs.push_back({std::move(flag), false});
}

/// `-W` starts the warning flags, and also those that are handed to other tools.
void apply_w_flag(Options& options, const std::string& value) {
  WarningOptions& warnings = options.warnings;
  const std::string name = value.substr(value.find('=') + 1);
  if (value.starts_with("l,")) {
    add_linker_flag(options, "-W" + value);
  } else if (value.starts_with("a,")) {
    options.assembler_flags.push_back("-W" + value);
  } else if (value == "error" || value == "no-error") {
    warnings.others = value == "error" ? WarningOptions::error : WarningOptions::shown;
  } else if (value.starts_with("error=") || value.starts_with("no-error=")) {
    warnings.by_name[name] = value.starts_with("no-") ? WarningOptions::shown : WarningOptions::error;
  } else if (value == "error-implicit-function-declaration") {
    warnings.by_name["implicit-function-declaration"] = WarningOptions::error;
  } else if (value.starts_with("no-")) {
    warnings.by_name[value.substr(std::string_view("no-").size())] = WarningOptions::silenced;
  }
}

using Value = const std::string&;

struct Flag {
  const char* name;        ///< As Boost.ProgramOptions writes it: ",c" for `-c`.
  const char* value_name;  ///< Null if it takes no value.
  const char* help;
  void (*apply)(Options&, Value);

  /// What the parser calls it.
  std::string key() const { return name[0] == ',' ? std::string{'-', name[1]} : name; }
};

template <Product product>
void stop_at(Options& options, Value) {
  options.product = std::min(options.product, product);
}

void ignore(Options&, Value) {}

template <bool lists_system_headers, bool stops>
void ask_for_dependencies(Options& options, Value) {
  options.dependencies.is_wanted = true;
  options.dependencies.lists_system_headers = lists_system_headers;
  if (stops) options.product = Product::dependencies;
}

constexpr auto common_flags = std::to_array<Flag>({
    {",I", "FOLDER", "search FOLDER for headers",
     [](Options& options, Value folder) { options.c.preprocess.include_folders.push_back(folder); }},
    {"isystem", "FOLDER", "the same, after the -I folders",
     [](Options& options, Value folder) { options.c.preprocess.system_folders.push_back(folder); }},
    {"iquote", "FOLDER", "the same, before them and only for names in quotes",
     [](Options& options, Value folder) { options.c.preprocess.quote_folders.push_back(folder); }},
    {"idirafter", "FOLDER", "the same, after the system's folders",
     [](Options& options, Value folder) { options.c.preprocess.last_folders.push_back(folder); }},
    {"nostdinc", nullptr, "search no folder that is not named",
     [](Options& options, Value) { options.c.preprocess.searches_target_folders = false; }},
    {",x", "LANGUAGE",
     "that of the files that follow, such as c or pascal; none goes back to their extensions",
     [](Options& options, Value language) { options.next_kind = kind_named(language); }},
    {"include", "FILE", "include FILE before the source",
     [](Options& options, Value file) { options.c.preprocess.forced_includes.push_back(file); }},
    {",D", "NAME[=BODY]", "define a macro",
     [](Options& options, Value macro) {
       options.c.preprocess.macros.push_back({macro, false});
     }},
    {",U", "NAME", "undefine a macro",
     [](Options& options, Value macro) {
       options.c.preprocess.macros.push_back({macro, true});
     }},
    {"std", "STANDARD", "c89, c99, c11, c17, or one with gnu for c (gnu11 by default); iso7185 for Pascal",
     apply_standard},
    {"ansi", nullptr, "the same as -std=c89",
     [](Options& options, Value) { options.c.preprocess.standard = standard_named("c89"); }},
    {",L", "FOLDER", "search FOLDER for libraries",
     [](Options& options, Value folder) { add_linker_flag(options, "-L" + folder); }},
    {",l", "NAME", "link with the library NAME",
     [](Options& options, Value name) { add_linker_flag(options, "-l" + name); }},
    {"pthread", nullptr, "compile and link for threads",
     [](Options& options, Value) {
       options.c.preprocess.macros.push_back({"_REENTRANT"});
       add_linker_flag(options, "-pthread");
     }},
    {",O", "[LEVEL]", "0, 1, 2, 3 or s",
     [](Options& options, Value level) { options.optimiser.level = level_named(level); }},
    {"print-after", "PASS", "print each function's IR after the optimiser's pass",
     [](Options& options, Value name) { options.optimiser.printed_passes.insert(pass_named(name)); }},
    {"disable-pass", "PASS", "leave out the optimiser's pass, 'peephole' or 'align-loops'", disable_pass},
    {",g", "[LEVEL]", "write line tables for a debugger; -g0 takes that back",
     [](Options& options, Value level) { options.c.records_positions = level != "0" && level != "gdb0"; }},
    {",w", nullptr, "print no warnings", [](Options& options, Value) { options.warnings.is_silent = true; }},
    {",W", "FLAG", "-Wl,... goes to the linker; -Werror, -Werror=NAME and -Wno-NAME are as in gcc",
     apply_w_flag},
    {",f", "FEATURE", "-fPIC, -fsyntax-only, -fno-checks (Pascal), and those that change no meaning",
     [](Options& options, Value name) { apply_feature(options, "-f" + name); }},
    {",m", "FEATURE", "those that change no meaning",
     [](Options& options, Value name) { apply_feature(options, "-m" + name); }},
    {"target", "NAME", "the machine to compile for, or the path of its build folder, library or description",
     ignore},
    {"matcher", "KIND", "tables (the default) or dp, which select the same code, or the greedy munch",
     [](Options& options, Value name) { options.back_end.matcher = matcher_named(name); }},
    {"verify", nullptr, "check the IR after the front end and after each pass, and the register allocation",
     [](Options& options, Value) { options.verifies = options.back_end.checks_allocation = true; }},
    {"time-report", nullptr, "print the time of each phase",
     [](Options& options, Value) { options.reports_time = true; }},
    {"help", nullptr, "print this text", ignore},
    {"version", nullptr, "print the version", ignore},
});

constexpr auto compile_flags = std::to_array<Flag>({
    {",o", "FILE", "write to FILE; - is the standard output",
     [](Options& options, Value file) { options.output = file; }},
    {",c", nullptr, "write objects, and do not link", stop_at<Product::object>},
    {",S", nullptr, "write assembly", stop_at<Product::assembly>},
    {",E", nullptr, "print the preprocessed text", stop_at<Product::preprocessed>},
    {",P", nullptr, "leave line markers out of that text",
     [](Options& options, Value) { options.c.with_line_markers = false; }},
    {"M", nullptr, "print a rule for make, with the headers that are read", ask_for_dependencies<true, true>},
    {"MM", nullptr, "the same, without the system's", ask_for_dependencies<false, true>},
    {"MD", nullptr, "write such a rule to a .d file, and go on", ask_for_dependencies<true, false>},
    {"MMD", nullptr, "the same, without the system's headers", ask_for_dependencies<false, false>},
    {"MF", "FILE", "write the rule to FILE",
     [](Options& options, Value file) { options.dependencies.file = file; }},
    {"MT", "TARGET", "the rule's target",
     [](Options& options, Value target) { options.dependencies.targets.push_back(target); }},
    {"MQ", "TARGET", "the same, quoted for make",
     [](Options& options, Value target) { options.dependencies.targets.push_back(quoted_for_make(target)); }},
    {"MP", nullptr, "add an empty rule for each header",
     [](Options& options, Value) { options.dependencies.adds_phony_rules = true; }},
    {"dumpmachine", nullptr, "print the target's triple", ignore},
    {"dumpversion", nullptr, "print the version of gcc that Tessera passes for", ignore},
    {",v", nullptr, "print the version, and have the linker show its work",
     [](Options& options, Value) { add_linker_flag(options, "-v"); }},
    {"emit", "STAGE", "print the tokens, the tree or the ir",
     [](Options& options, Value stage) {
       const auto product = choose<Product>(
           "--emit", stage, {{"tokens", Product::tokens}, {"tree", Product::tree}, {"ir", Product::ir}});
       options.product = std::min(options.product, product);
     }},
});

constexpr auto run_flags = std::to_array<Flag>({
    {"interpret", nullptr, "use the reference interpreter",
     [](Options& options, Value) { options.interprets = true; }},
    {"trace", nullptr, "for P-code: show each instruction and the stack",
     [](Options& options, Value) { options.traces = true; }},
});

constexpr const char* linker_key = "linker-flag";
/// A question about the linker and its folders.
constexpr const char* query_key = "linker-query";

/// The forms of gcc's that the library's own styles do not cover.
std::pair<std::string, std::string> parse_gcc_form(const std::string& word) {
  constexpr std::array for_linker{"-shared", "-static",   "-static-libgcc", "-pie",
                                  "-no-pie", "-r",        "-static-pie",    "-rdynamic",
                                  "-s",      "-nostdlib", "-nostartfiles",  "-nodefaultlibs"};
  if (std::find(for_linker.begin(), for_linker.end(), word) != for_linker.end()) return {linker_key, word};
  if (word == "-W" || word == "-pedantic" || word == "-pedantic-errors" || word == "-pipe") {
    return {"-W", "all"};
  }
  if (word == "-O" || word == "-g") return {word, "1"};
  if (word.starts_with("-print-") && !word.starts_with("-print-after")) return {query_key, word};
  return {};
}

void describe(std::span<const Flag> flags, po::options_description& description) {
  for (const Flag& flag : flags) {
    if (flag.value_name) {
      description.add_options()(flag.name, po::value<std::string>()->value_name(flag.value_name), flag.help);
    } else {
      description.add_options()(flag.name, flag.help);
    }
  }
}

std::vector<po::option> split_into_options(const Words& arguments, const po::options_description& visible) {
  namespace style = po::command_line_style;
  constexpr int gcc_style =
      (style::unix_style & ~(style::allow_guessing | style::allow_sticky)) | style::allow_long_disguise;
  po::options_description all;
  all.add(visible).add_options()(linker_key, po::value<std::string>())(query_key, po::value<std::string>());
  try {
    return po::command_line_parser(plain_words(arguments))
        .options(all)
        .style(gcc_style)
        .extra_parser(parse_gcc_form)
        .run()
        .options;
  } catch (po::error_with_option_name& error) {
    // Otherwise the message would call `-o` "--o".
    error.set_prefix(style::allow_long_disguise);
    throw;
  }
}

void print_help(Driver driver, const po::options_description& description) {
  std::ostringstream text;
  text << (driver == Driver::run
               ? "Usage: tessera run [FLAGS] FILE... [-- ARGUMENTS]\n"
               : "Usage: tessera compile [FLAGS] FILE...\n       tessera-cc [FLAGS] FILE...\n")
       << "\nFiles: .c (C), .i (preprocessed C), .pas (Pascal), .lox (Lox), .ssa (QBE's IL), .tir (Tessera's "
          "IR).\n"
       << ".s, .o, .a and .so go to the system's tools.\n"
       << "Long flags also take one dash, as in -std=c11. -shared, -static and the like go to the linker.\n\n"
       << description;
  print(text.str());
}

std::string own_headers() {
  return installation() / "lib/tessera/include";
}

/// Build systems ask these before they compile.
bool answers_query(const std::vector<po::option>& given, const Target& target) {
  const bool has_files = std::ranges::count(given, "", &po::option::string_key) > 0;
  for (const po::option& option : given) {
    if (option.string_key == query_key && !target.info.linker.empty())
      become(target.info.linker[0], {target.info.linker[0], option.value.front()});
    if (option.string_key == "dumpmachine")
      print((target.info.triple.empty() ? target.info.name : target.info.triple) + '\n');
    if (option.string_key == "dumpversion") print("4.2.1\n");
    // Scripts such as zlib's look here for the name of gcc before they use its flags.
    if (option.string_key == "-v") print_to_error_stream(version_line() + "It takes the flags of gcc.\n");
    if (option.string_key.starts_with("dump") || option.string_key == query_key) return true;
  }
  return !has_files && std::ranges::count(given, "-v", &po::option::string_key) > 0;
}

void apply(const po::option& given, std::span<const Flag> flags, Options& options) {
  const std::string value = given.value.empty() ? "" : given.value.front();
  if (given.string_key.empty() && options.next_kind) options.kinds[value] = *options.next_kind;
  if (given.string_key.empty() || given.string_key == linker_key) {
    return options.inputs.push_back({value, given.string_key.empty()});
  }
  std::find_if(flags.begin(), flags.end(), [&](const Flag& flag) {
    return flag.key() == given.string_key;
  })->apply(options, value);
}

}  // namespace

opt::Level level_named(const std::string& name) {
  using enum opt::Level;
  if (name.find_first_not_of("0123456789") == std::string::npos &&
      name.find_first_not_of("012") != std::string::npos)
    return eager;
  return choose<opt::Level>("-O", name,
                            {{"0", none},
                             {"1", quick},
                             {"2", full},
                             {"3", eager},
                             {"s", small},
                             {"z", small},
                             {"g", quick},
                             {"fast", eager}});
}

MatcherKind matcher_named(const std::string& name) {
  return choose<MatcherKind>(
      "--matcher", name,
      {{"tables", MatcherKind::tables}, {"dp", MatcherKind::dp}, {"munch", MatcherKind::munch}});
}

bool names_a_path(const std::string& target) {
  if (target.find_first_of("/.") != std::string::npos) return true;
  return find_target(target) == nullptr && std::filesystem::is_directory(target);
}

std::shared_ptr<const Target> built_target(const std::string& name) {
  if (const Target* target = find_target(name)) return {std::shared_ptr<void>(), target};
  std::string names;
  for (const Target* target : known_targets())
    names.append(names.empty() ? "" : ", ").append(target->info.name);
  throw UsageError(fmt::format("there is no target '{}'; the targets are {}", name, names));
}

std::filesystem::path installation() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

Options default_options(std::shared_ptr<const Target> target) {
  Options options{.target = std::move(target)};
  options.c.preprocess.system_folders.push_back(own_headers());
  return options;
}

std::optional<Options> parse_options(const Words& arguments, Driver driver, const TargetOpener& open_target) {
  const auto own_flags = driver == Driver::run ? std::span<const Flag>(run_flags) : compile_flags;
  std::vector<Flag> flags(own_flags.begin(), own_flags.end());
  flags.insert(flags.end(), common_flags.begin(), common_flags.end());
  po::options_description visible("Flags", 110);
  describe(flags, visible);
  const std::vector<po::option> given = split_into_options(arguments, visible);

  // Other flags depend on the target, so it is chosen first.
  std::string target = known_targets().front()->info.name;
  for (const po::option& option : given) {
    if (option.string_key == "help") print_help(driver, visible);
    if (option.string_key == "version") print_version();
    if (option.string_key == "help" || option.string_key == "version") return std::nullopt;
    if (option.string_key == "target") target = option.value.front();
    if (option.string_key.empty() && option.value.front().ends_with(".pcode")) target = "pcode";
  }
  Options options{.target = open_target(target)};
  if (answers_query(given, *options.target)) return std::nullopt;
  const bool interprets = std::ranges::count(given, "interpret", &po::option::string_key) > 0;
  if (driver == Driver::run && !interprets) options.optimiser.level = opt::Level::full;
  for (const po::option& option : given) apply(option, flags, options);
  if (options.optimiser.level < opt::Level::full) options.back_end.aligns_loops = false;
  options.c.keeps_hints = options.optimiser.level != opt::Level::none;
  if (options.c.preprocess.searches_target_folders)
    options.c.preprocess.system_folders.push_back(own_headers());
  if (options.product <= Product::preprocessed) options.kinds.try_emplace("-", FileKind::c);
  if (std::ranges::count(options.inputs, "-shared", &Input::text) > 0)
    options.back_end.for_shared_library = true;
  if (options.reports_time) progress().start_timing();
  if (std::none_of(options.inputs.begin(), options.inputs.end(),
                   [](const Input& input) { return input.is_file; })) {
    throw UsageError("no input file is given");
  }
  return options;
}

}  // namespace tessera::cli
