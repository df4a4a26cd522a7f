#include "frontend/c/preprocess/pragmas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace tessera::c {
namespace {

bool is_in_parens(std::span<const Token> tokens) {
  return tokens.size() >= 2 && tokens.front().kind == TokenKind::l_paren &&
         tokens.back().kind == TokenKind::r_paren;
}

/// Ignoring one of these would give a program that means something else.
bool changes_meaning(std::string_view name) {
  return name == "redefine_extname" || name == "scalar_storage_order" || name == "ms_struct";
}

}  // namespace

bool optimisation_changes_meaning(std::string_view arguments) {
  constexpr std::array flags{"wrapv",         "trapv",         "no-strict-overflow",
                             "short-enums",   "pack-struct",   "single-precision-constant",
                             "rounding-math", "signaling-nans"};
  return std::ranges::any_of(flags, [&](const char* flag) { return arguments.find(flag) != arguments.npos; });
}

Pragmas::Pragmas(Inputs& inputs, MacroTable& macros, Scanner& scanner, const LiteralReader& literals,
                 Diagnostics& diagnostics, Preprocessed& output)
    : inputs_(inputs),
      macros_(macros),
      scanner_(scanner),
      literals_(literals),
      diagnostics_(diagnostics),
      output_(output) {}

void Pragmas::run(std::span<const Token> tokens, Location location) {
  if (tokens.empty()) return;
  const std::size_t name_length = tokens.size() > 1 && scanner_.text(tokens[0]) == "GCC" ? 2 : 1;
  const std::string name = scanner_.text(tokens.first(name_length));
  const std::span<const Token> operands = tokens.subspan(name_length);
  if (run_own(name, operands, location)) return;

  const auto next_token = static_cast<std::uint32_t>(output_.tokens.size());
  output_.pragmas.push_back({next_token, scanner_.text(tokens)});
  if (name == "pack") {
    if (!pack(operands)) {
      diagnostics_.error(location, "expected '#pragma pack([push | pop,] [1, 2, 4, 8 or 16])'");
    }
    output_.packing.push_back({next_token, packing_});
  } else if (changes_meaning(name)) {
    diagnostics_.error(location, fmt::format("'#pragma {}' is not supported", name));
  } else if (name == "GCC optimize" && optimisation_changes_meaning(scanner_.text(operands))) {
    diagnostics_.error(location, "'#pragma GCC optimize' cannot change what the program means");
  } else if (name == "GCC visibility" && !set_visibility(operands)) {
    diagnostics_.error(
        location, "expected 'push(default)', 'push(hidden)', 'push(internal)', or 'pop' after one of them");
  } else if (name == "weak" && !make_weak(operands, location)) {
    diagnostics_.error(location, "expected '#pragma weak NAME [= TARGET]'");
  }
}

bool Pragmas::set_visibility(std::span<const Token> operands) {
  std::string text = scanner_.text(operands);
  std::erase(text, ' ');
  if (text == "pop" && !visibilities_.empty()) {
    visibilities_.pop_back();
  } else if (text == "push(default)" || text == "push(hidden)" || text == "push(internal)") {
    visibilities_.push_back(text != "push(default)");
  } else {
    return false;
  }
  output_.visibility.push_back(
      {static_cast<std::uint32_t>(output_.tokens.size()),
       visibilities_.empty() ? std::nullopt : std::optional<bool>(visibilities_.back())});
  return true;
}

bool Pragmas::make_weak(std::span<const Token> operands, Location location) {
  const bool has_target = operands.size() == 3 && operands[1].kind == TokenKind::equal;
  if ((operands.size() != 1 && !has_target) || !is_word(operands[0].kind) || !is_word(operands.back().kind))
    return false;
  output_.weak_names.push_back(
      {operands[0].name, has_target ? std::optional(operands[2].name) : std::nullopt, location});
  return true;
}

void Pragmas::run_quoted(std::string_view literal, Location location) {
  SourceFile line{.name = {}, .text = {}, .start = location};
  for (std::size_t at = literal.find('"') + 1; at + 1 < literal.size(); ++at) {
    if (literal[at] == '\\' && (literal[at + 1] == '"' || literal[at + 1] == '\\')) ++at;
    line.text += literal[at];
  }
  std::vector<Token> tokens;
  Lexer(line, /*has_trigraphs=*/false, scanner_, diagnostics_).read_line(tokens);
  for (Token& token : tokens) token.location = location;
  run(tokens, location);
}

/// Returns false unless the pragma is meant for the preprocessor alone.
bool Pragmas::run_own(std::string_view name, std::span<const Token> operands, Location location) {
  if (name == "once") {
    inputs_.make_once_only();
  } else if (name == "push_macro" || name == "pop_macro") {
    push_or_pop_macro(name == "push_macro", operands, location);
  } else if (name == "GCC system_header") {
    inputs_.current().origin.is_system = true;
  } else if (name == "GCC warning") {
    diagnostics_.warning(location, scanner_.text(operands));
  } else if (name == "GCC error") {
    diagnostics_.error(location, scanner_.text(operands));
  } else {
    return false;
  }
  return true;
}

void Pragmas::push_or_pop_macro(bool pushes, std::span<const Token> operands, Location location) {
  if (operands.size() != 3 || !is_in_parens(operands) || operands[1].kind != TokenKind::string) {
    return diagnostics_.error(location, "expected the name of a macro as (\"NAME\")");
  }
  std::string text;
  literals_.append_string(scanner_.text(operands[1]), Encoding::plain, location, text);
  const Name name = scanner_.name(text);
  std::vector<Macro*>& saved = saved_macros_[name];
  if (pushes) {
    saved.push_back(macros_.find(name));
  } else if (!saved.empty()) {
    macros_.bind(name, saved.back());
    saved.pop_back();
  }
}

/// `( [push | pop] [, label] [, alignment] )`. Returns false if the operands have another form.
bool Pragmas::pack(std::span<const Token> operands) {
  if (!is_in_parens(operands)) return false;
  operands = operands.subspan(1, operands.size() - 2);
  const auto take = [&](TokenKind kind) -> const Token* {
    if (operands.empty() || operands[0].kind != kind) return nullptr;
    const bool has_comma = operands.size() > 2 && operands[1].kind == TokenKind::comma;
    return std::exchange(operands, operands.subspan(has_comma ? 2 : 1)).data();
  };
  const Token* const action = take(TokenKind::identifier);
  const Token* const label = take(TokenKind::identifier);
  const Token* const number = take(TokenKind::number);
  const std::uint64_t alignment =
      number ? literals_.integer(scanner_.text(*number), number->location).value : 0;
  if (!operands.empty() || alignment > 16 || std::popcount(alignment) > 1) return false;

  const std::optional<Name> label_name = label ? std::optional(label->name) : std::nullopt;
  if (action && scanner_.text(*action) == "push") {
    saved_packings_.push_back({label_name, packing_});
  } else if (action && scanner_.text(*action) == "pop") {
    if (!pop_packing(label_name)) diagnostics_.warning(action->location, "no 'push' matches this 'pop'");
  } else if (action) {
    return false;
  }
  if (number || !action) packing_ = alignment;
  return true;
}

bool Pragmas::pop_packing(std::optional<Name> label) {
  const auto saved = std::find_if(saved_packings_.rbegin(), saved_packings_.rend(),
                                  [&](const SavedPacking& old) { return !label || old.label == label; });
  if (saved == saved_packings_.rend()) return false;
  packing_ = saved->alignment;
  saved_packings_.erase(std::prev(saved.base()), saved_packings_.end());
  return true;
}

}  // namespace tessera::c
