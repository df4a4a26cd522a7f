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

/// The starts of the `-f` and `-m` flags that only permit something, or ask for what Tessera does anyway.
constexpr auto harmless_flags = std::to_array<std::string_view>({
    "-fPIE",
    "-fpie",
    "-fno-PIE",
    "-fno-pie",
    "-fno-PIC",
    "-fno-pic",
    "-fno-plt",
    "-fstrict-",
    "-fno-strict-",
    "-fno-common",
    "-fomit-frame-pointer",
    "-fno-omit-frame-pointer",
    "-fbuiltin",
    "-finline",
    "-fno-inline",
    "-funroll-",
    "-fno-unroll-",
    "-fno-stack-protector",
    "-fno-unwind-tables",
    "-fno-asynchronous-unwind-tables",
    "-fno-exceptions",
    "-fno-lto",
    "-ffunction-sections",
    "-fdata-sections",
    "-ffast-math",
    "-fno-fast-math",
    "-fno-math-errno",
    "-ffp-contract=",
    "-fno-delete-null-pointer-checks",
    "-fdiagnostics-",
    "-fno-diagnostics-",
    "-fmessage-length=",
    "-fmax-errors=",
    "-fvisibility=default",
    "-march=",
    "-mtune=",
    "-mcpu=",
});

void apply_feature(Options& options, const std::string& flag) {
  const auto starts_flag = [&](std::string_view start) { return flag.starts_with(start); };
  const ir::DataLayout& layout = options.target->info.layout;
  const bool is_the_case = flag == fmt::format("-m{}", ir::bit_width(layout.pointer)) ||
                           flag == (layout.char_is_signed ? "-fsigned-char" : "-funsigned-char");
  if (flag == "-fPIC" || flag == "-fpic") {
    options.back_end.for_shared_library = true;
  } else if (flag.starts_with("-fno-builtin") || flag == "-ffreestanding") {
    options.optimiser.knows_c_library = false;
  } else if (flag == "-fwrapv" || flag == "-fno-strict-overflow") {
    options.c.wraps_signed = true;
  } else if (flag == "-fchecks" || flag == "-fno-checks") {
    options.pascal.checks = flag == "-fchecks";
  } else if (flag == "-fsyntax-only") {
    options.product = std::min(options.product, Product::nothing);
  } else if (!is_the_case && std::none_of(harmless_flags.begin(), harmless_flags.end(), starts_flag)) {
    throw UsageError(fmt::format("'{}' is not supported", flag));
  }
}

void add_linker_flag(Options& options, std::string flag) {
  options.inputs.push_back({std::move(flag), false});
}

/// `-W` starts the warning flags, and also those that are handed to other tools.
void apply_w_flag(Options& options, const std::string& value) {
  if (value.starts_with("p,")) {
    throw UsageError("'-Wp,' is not supported; give the preprocessor's flags directly");
  }
  if (value.starts_with("l,") || value.starts_with("a,")) add_linker_flag(options, "-W" + value);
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

constexpr auto common_flags = std::to_array<Flag>({
    {",I", "FOLDER", "search FOLDER for headers",
     [](Options& options, Value folder) { options.c.preprocess.include_folders.push_back(folder); }},
    {"isystem", "FOLDER", "the same, after the -I folders",
     [](Options& options, Value folder) { options.c.preprocess.system_folders.push_back(folder); }},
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
    {",g", "[LEVEL]", "record source positions in the IR; objects get no debug information",
     [](Options& options, Value level) { options.c.records_positions = level != "0"; }},
    {",w", nullptr, "print no warnings", [](Options& options, Value) { options.silences_warnings = true; }},
    {",W", "FLAG", "-Wl,... goes to the linker; warning flags have no effect", apply_w_flag},
    {",f", "FEATURE", "-fPIC, -fsyntax-only, -fno-checks (Pascal), and those that change no meaning",
     [](Options& options, Value name) { apply_feature(options, "-f" + name); }},
    {",m", "FEATURE", "those that change no meaning",
     [](Options& options, Value name) { apply_feature(options, "-m" + name); }},
    {"target", "NAME", "the machine to compile for, or the path of its build folder, library or description",
     ignore},
    {"matcher", "KIND", "tables (the default) or dp, which select the same code, or the greedy munch",
     [](Options& options, Value name) { options.back_end.matcher = matcher_named(name); }},
    {"verify", nullptr, "check the IR after the front end and after each pass",
     [](Options& options, Value) { options.verifies = true; }},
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

/// The forms of gcc's that the library's own styles do not cover.
std::pair<std::string, std::string> parse_gcc_form(const std::string& word) {
  constexpr std::array for_linker{
      "-shared",   "-static", "-static-libgcc", "-pie",          "-no-pie",
      "-rdynamic", "-s",      "-nostdlib",      "-nostartfiles", "-nodefaultlibs"};
  if (std::find(for_linker.begin(), for_linker.end(), word) != for_linker.end()) return {linker_key, word};
  if (word == "-W" || word == "-pedantic" || word == "-pedantic-errors" || word == "-pipe") {
    return {"-W", "all"};
  }
  if (word == "-O" || word == "-g") return {word, "1"};
  if (word.starts_with("-isystem/")) return {"isystem", word.substr(word.find('/'))};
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
  all.add(visible).add_options()(linker_key, po::value<std::string>());
  try {
    return po::command_line_parser(arguments)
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

void apply(const po::option& given, std::span<const Flag> flags, Options& options) {
  const std::string value = given.value.empty() ? "" : given.value.front();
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
  const bool interprets = std::ranges::count(given, "interpret", &po::option::string_key) > 0;
  if (driver == Driver::run && !interprets) options.optimiser.level = opt::Level::full;
  for (const po::option& option : given) apply(option, flags, options);
  if (options.optimiser.level < opt::Level::full) options.back_end.aligns_loops = false;
  options.c.keeps_hints = options.optimiser.level != opt::Level::none;
  options.c.preprocess.system_folders.push_back(own_headers());
  if (std::none_of(options.inputs.begin(), options.inputs.end(),
                   [](const Input& input) { return input.is_file; })) {
    throw UsageError("no input file is given");
  }
  return options;
}

}  // namespace tessera::cli
