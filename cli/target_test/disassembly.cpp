// The lines that matter are "ADDRESS <FUNCTION>:", " ADDRESS: INSTRUCTION", and "<tab>ADDRESS: KIND SYMBOL"
// for a relocation. An instruction names a place as "ADDRESS <...>".
#include "cli/target_test/disassembly.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "cli/target_test/harness.hpp"

namespace tessera::cli::target_test {
namespace {

struct Instruction {
  std::uint64_t address;
  std::string_view text;
  std::string relocations{};
};
using Code = std::vector<Instruction>;

constexpr std::string_view blanks = " \t";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Takes it off the text.
std::optional<std::uint64_t> leading_address(std::string_view& text) {
  std::uint64_t address = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), address, 16);
  text = {end, text.end()};
  return error == std::errc() ? std::optional(address) : std::nullopt;
}

/// Assemblers differ in how they refer to sections and to private labels, so only these are compared.
bool is_of_harness(std::string_view symbol) {
  return symbol.starts_with(symbol_prefix) || symbol.starts_with("main") || symbol.starts_with("putchar") ||
         symbol.starts_with("exit");
}

std::map<std::string_view, Code> functions_in(std::string_view listing) {
  std::map<std::string_view, Code> functions;
  Code* code = nullptr;
  while (!listing.empty()) {
    const std::string_view line = listing.substr(0, listing.find('\n'));
    listing.remove_prefix(std::min(line.size() + 1, listing.size()));
    std::string_view rest = trimmed(line);
    const auto address = leading_address(rest);
    if (!address) continue;
    if (rest.starts_with(" <") && rest.ends_with(">:")) {
      const std::string_view name = rest.substr(2, rest.size() - 4);
      if (is_of_harness(name) && !name.ends_with("_label")) code = &functions[name];
    } else if (rest.starts_with(':') && code != nullptr) {
      rest = trimmed(rest.substr(1));
      if (!line.starts_with('\t')) {
        code->push_back({*address, rest});
      } else if (const auto symbol = rest.substr(rest.find_last_of(blanks) + 1); is_of_harness(symbol)) {
        if (code->empty()) continue;
        code->back().relocations +=
            fmt::format(" [{} {}]", rest.substr(0, rest.find_first_of(blanks)), symbol);
      }
    }
  }
  functions.erase("tessera_end");
  return functions;
}

/// With a place given as the number of its instruction.
std::string normal_text(const Instruction& instruction, const Code& code) {
  std::string text(instruction.text);
  if (const std::size_t bracket = text.rfind(" <"); bracket != text.npos && text.ends_with('>')) {
    const std::size_t start = text.find_last_not_of("0123456789abcdef", bracket - 1) + 1;
    std::string_view digits = instruction.text.substr(start);
    const std::uint64_t address = leading_address(digits).value_or(0);
    const auto place = std::ranges::lower_bound(code, address, {}, &Instruction::address);
    text.resize(start);
    const bool is_known = instruction.relocations.empty() && place != code.end() && place->address == address;
    text += is_known ? fmt::format("<instruction {}>", place - code.begin() + 1) : "<elsewhere>";
  }
  std::ranges::replace(text, '\t', ' ');
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
             text.end());
  return text + instruction.relocations;
}

}  // namespace

std::vector<Difference> differences(std::string_view encoded, std::string_view assembled) {
  const auto our_functions = functions_in(encoded);
  auto their_functions = functions_in(assembled);
  if (our_functions.empty()) throw Trouble("the disassembler shows no function");
  const auto text_at = [](const Code& code, std::size_t position) {
    return position < code.size() ? normal_text(code[position], code) : "nothing";
  };

  std::vector<Difference> found;
  for (const auto& [name, ours] : our_functions) {
    const Code& theirs = their_functions[name];
    std::optional<Difference> first;
    for (std::size_t at = 0; at < std::max(ours.size(), theirs.size()); ++at) {
      Difference here{{}, at, theirs.size(), text_at(ours, at), text_at(theirs, at)};
      if (here.encoded == here.assembled) continue;
      // A wrong instruction may be taken for several, and so seem to move the label of an earlier branch.
      const bool is_in_place = here.encoded.find('<') != here.encoded.npos &&
                               here.assembled.starts_with(here.encoded.substr(0, here.encoded.find('<')));
      if (!first || !is_in_place) first = std::move(here);
      if (!is_in_place) break;
    }
    if (first) found.emplace_back(std::move(*first)).function = name;
  }
  return found;
}

}  // namespace tessera::cli::target_test
