#include "cli/target_test/harness.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/target_test/case_text.hpp"
#include "ir/interpreter/interpreter.hpp"
#include "ir/text/text.hpp"

namespace tessera::cli::target_test {
namespace {

using ir::Type;

constexpr unsigned offset_digits = 4;

// In these texts {0} is C's int, {1} the size of a word, and {2} the low four bits of $rest as an int.

/// A digit is a letter from 'a' to 'p', and the lowest comes first.
constexpr std::string_view print_text = R"(
function @tessera_print(%number: ptr, %digits: ptr) export hidden {{
  var $rest: ptr, $left: ptr
  $rest = %number
  $left = %digits
digit:
  %0 = call(@putchar, add.{0}({2}, 97)) -> {0}
  $rest = shr.ptr($rest, 4)
  $left = add.ptr($left, -1)
  branch ne.ptr($left, 0), digit, done
done:
  ret
}}
)";

constexpr std::string_view rows_text = R"(
function @tessera_copy(%to: ptr, %from: ptr, %size: ptr) export hidden {{
  var $at: ptr
  $at = 0
word:
  store.ptr(add.ptr(%to, $at), load.ptr(add.ptr(%from, $at)))
  $at = add.ptr($at, {1})
  branch ne.ptr($at, %size), word, done
done:
  ret
}}
function @tessera_run(%function: ptr, %first: ptr, %end: ptr, %size: ptr) export hidden {{
  var $row: ptr, $at: ptr
  $row = %first
row:
  call(@tessera_copy, @tessera_state, $row, %size)
  call(%function)
  $at = 0
word:
  %word = load.ptr(add.ptr(@tessera_state, $at))
  branch ne.ptr(%word, load.ptr(add.ptr($row, $at))), changed, next
changed:
  call(@tessera_print, $at, {3}: ptr)
  call(@tessera_print, %word, {4}: ptr)
next:
  $at = add.ptr($at, {1})
  branch ne.ptr($at, %size), word, printed
printed:
  %0 = call(@putchar, 10: {0}) -> {0}
  $row = add.ptr($row, %size)
  branch ne.ptr($row, %end), row, done
done:
  ret
}}
)";

/// The interpreter's way to the state.
constexpr std::string_view access_text = R"(
function @tessera_poke(%at: ptr, %word: ptr) export hidden {{
  store.ptr(add.ptr(@tessera_state, %at), %word)
  ret
}}
function @tessera_peek(%at: ptr) -> ptr export hidden {{
  ret load.ptr(add.ptr(@tessera_state, %at))
}}
)";

std::string filled(std::string_view text, const ir::DataLayout& layout) {
  const unsigned word_size = byte_width(layout.pointer);
  const std::string_view conversion = word_size > byte_width(layout.c_int) ? "trunc" : "zext";
  std::string digit = "and.ptr($rest, 15)";
  if (layout.pointer != layout.c_int) digit = fmt::format("{}.{}({})", conversion, name(layout.c_int), digit);
  return fmt::format(fmt::runtime(text), name(layout.c_int), word_size, digit, offset_digits, 2 * word_size);
}

/// The function after `main` takes whatever pads the end of the code.
ir::Module parse(const std::string& declarations, const std::string& main, const ir::DataLayout& layout) {
  const std::string text = fmt::format(
      "tir 1\nimport @putchar\nimport @exit\n{0}function @main() -> {1} export {{\n{2}call(@exit, 0: "
      "{1})\nret 0\n}}\n"
      "function @tessera_end() export hidden {{\nret\n}}\n",
      declarations, name(layout.c_int), main);
  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    return ir::parse_module(files.add("harness", text), layout, diagnostics);
  } catch (const ReportedError&) {
    throw InternalError("a test is faulty IR:\n" + diagnostics.text());
  }
}

std::vector<Type> passed_types(std::span<const Case> cases) {
  std::vector<Type> types;
  for (const Case& test : cases) {
    if (!test.tree.is(ir::Op::call) || test.tree.kids.size() == 1) continue;
    if (std::ranges::count(types, test.tree.kids[1].type()) == 0) types.push_back(test.tree.kids[1].type());
  }
  return types;
}

class OutputReader {
 public:
  OutputReader(std::string_view output, const ir::DataLayout& layout) : rest_(output), layout_(layout) {}

  std::string changed(std::string state) {
    const unsigned word_size = byte_width(layout_.pointer);
    while (!skip('\n')) {
      const std::uint64_t offset = number(offset_digits);
      if (offset + word_size > state.size()) fail();
      write_scalar(layout_, layout_.pointer, {number(2 * word_size)}, &state[offset]);
    }
    return state;
  }

  void finish() const {
    if (!rest_.empty()) fail();
  }

 private:
  [[noreturn]] static void fail() { throw Trouble("the program's output is cut short or garbled"); }

  bool skip(char expected) {
    const bool is_there = rest_.starts_with(expected);
    if (is_there) rest_.remove_prefix(1);
    return is_there;
  }

  std::uint64_t number(unsigned digits) {
    std::uint64_t value = 0;
    for (unsigned digit = 0; digit < digits; ++digit) {
      if (rest_.empty() || rest_[0] < 'a' || rest_[0] > 'p') fail();
      value |= static_cast<std::uint64_t>(rest_[0] - 'a') << 4 * digit;
      rest_.remove_prefix(1);
    }
    return value;
  }

  std::string_view rest_;
  const ir::DataLayout& layout_;
};

}  // namespace

std::string case_name(std::size_t number) {
  return fmt::format("{}case_{}", symbol_prefix, number);
}

ir::Module make_harness(std::span<const Case> cases, const ir::DataLayout& layout) {
  std::string functions = support_text(passed_types(cases));
  for (const std::string_view text : {print_text, rows_text, access_text}) functions += filled(text, layout);
  std::string main;
  std::string rows;
  unsigned state_size = 0;
  for (std::size_t number = 0; number < cases.size(); ++number) {
    const Case& test = cases[number];
    functions += function_text(test, case_name(number), layout);
    const std::size_t first = rows.size();
    for (const std::string& row : test.rows) rows += row;
    main += fmt::format(
        "call(@tessera_run, @{}, add.ptr(@tessera_rows, {}), add.ptr(@tessera_rows, {}), {}: ptr)\n",
        case_name(number), first, rows.size(), test.state_size);
    state_size = std::max(state_size, test.state_size);
  }
  const std::string data = fmt::format(
      "data @tessera_rows size({}) align(16) export hidden\ndata @tessera_state size({}) align(16) export "
      "hidden\n",
      rows.size(), state_size);
  ir::Module module = parse(data + functions, main, layout);
  module.data[0].bytes = std::move(rows);
  return module;
}

States read_states(std::string_view output, std::span<const Case> cases, const ir::DataLayout& layout) {
  OutputReader reader(output, layout);
  States states;
  for (const Case& test : cases) {
    states.emplace_back();
    for (const std::string& row : test.rows) states.back().push_back(reader.changed(row));
  }
  reader.finish();
  return states;
}

States expected_states(ir::Module harness, std::span<const Case> cases) {
  const ir::DataLayout layout = harness.layout;
  const unsigned word_size = byte_width(layout.pointer);
  ir::Interpreter interpreter(std::move(harness));
  States states;
  for (const Case& test : cases) {
    const std::string name = case_name(states.size());
    for (std::string& state : states.emplace_back(test.rows)) {
      for (std::uint64_t at = 0; at < state.size(); at += word_size) {
        interpreter.call("tessera_poke", {{at}, read_scalar(layout, layout.pointer, &state[at])});
      }
      interpreter.call(name);
      for (std::uint64_t at = 0; at < state.size(); at += word_size) {
        write_scalar(layout, layout.pointer, interpreter.call("tessera_peek", {ir::Bits{at}})[0], &state[at]);
      }
    }
  }
  return states;
}

std::vector<FirstStep> first_steps(const ir::DataLayout& layout) {
  std::vector<FirstStep> steps;
  steps.push_back(
      {"prints a letter", parse("", filled("%0 = call(@putchar, 84: {0}) -> {0}\n", layout), layout), "T"});
  steps.push_back({"prints a number",
                   parse(filled(print_text, layout), "call(@tessera_print, 0x7C31: ptr, 4: ptr)\n", layout),
                   "bdmh"});
  return steps;
}

}  // namespace tessera::cli::target_test
