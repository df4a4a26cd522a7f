#include "frontend/c/preprocess/builtins.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <ctime>

namespace tessera::c {
namespace {

/// The present time in a format of `strftime`. `SOURCE_DATE_EPOCH` fixes it, for reproducible builds.
std::string time_text(const char* format) {
  const char* const fixed = std::getenv("SOURCE_DATE_EPOCH");
  const std::time_t time = fixed ? std::strtoll(fixed, nullptr, 10) : std::time(nullptr);
  std::tm parts{};
  (fixed ? gmtime_r : localtime_r)(&time, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

std::string_view without_folder(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

}  // namespace

void Builtins::define_all(MacroTable& macros) {
  macros.add_builtin("__LINE__", Builtin::line, false);
  macros.add_builtin("__FILE__", Builtin::file, false);
  macros.add_builtin("__FILE_NAME__", Builtin::file_name, false);
  macros.add_builtin("__BASE_FILE__", Builtin::base_file, false);
  macros.add_builtin("__INCLUDE_LEVEL__", Builtin::include_level, false);
  macros.add_builtin("__COUNTER__", Builtin::counter, false);
  macros.add_builtin("__DATE__", Builtin::date, false);
  macros.add_builtin("__TIME__", Builtin::time, false);
  macros.add_builtin("__TIMESTAMP__", Builtin::timestamp, false);
  macros.add_builtin("_Pragma", Builtin::pragma, true);
  macros.add_builtin("__has_include", Builtin::has_include, true);
  macros.add_builtin("__has_include_next", Builtin::has_include_next, true);
  macros.add_builtin("__has_attribute", Builtin::has_attribute, true);
  macros.add_builtin("__has_builtin", Builtin::has_builtin, true);
}

std::optional<Token> Builtins::evaluate(Builtin builtin, const Token& use, std::span<const Token> argument) {
  const auto number = [&](std::uint64_t value) { return scanner_.number(value, use.location); };
  const auto string = [&](std::string_view text) { return scanner_.string(text, use.location); };
  const auto place = [&] { return workspace_.files.place_of(use.location); };
  switch (builtin) {
    case Builtin::line: return number(place().line);
    case Builtin::file: return string(place().file);
    case Builtin::file_name: return string(without_folder(place().file));
    case Builtin::base_file: return string(inputs_.main_file().name);
    case Builtin::include_level: return number(inputs_.depth() - 1);
    case Builtin::counter: return number(counter_++);
    case Builtin::date: return string(time_text("%b %e %Y"));
    case Builtin::time: return string(time_text("%T"));
    case Builtin::timestamp: return string(time_text("%a %b %e %T %Y"));
    case Builtin::has_include: return number(has_include(use, argument, /*is_next=*/false));
    case Builtin::has_include_next: return number(has_include(use, argument, /*is_next=*/true));
    case Builtin::has_attribute: return number(has_feature(options_.has_attribute, use, argument));
    case Builtin::has_builtin: return number(has_feature(options_.has_builtin, use, argument));
    case Builtin::pragma: run_pragma(use, argument); break;
    case Builtin::none: break;
  }
  return std::nullopt;
}

bool Builtins::has_include(const Token& use, std::span<const Token> argument, bool is_next) {
  const bool is_literal = !argument.empty() && argument.front().kind == TokenKind::less;
  const auto name = inputs_.header_name(is_literal ? argument : expanded(argument), use.location);
  return name && inputs_.can_include(*name, is_next, use.location);
}

bool Builtins::has_feature(bool (*knows)(std::string_view), const Token& use,
                           std::span<const Token> argument) {
  const Tokens name = expanded(argument);
  if (name.empty() || !is_word(name.front().kind)) {
    workspace_.diagnostics.error(use.location, fmt::format("'{}' needs a name", scanner_.text(use)));
    return false;
  }
  return knows && knows(scanner_.text(name));
}

void Builtins::run_pragma(const Token& use, std::span<const Token> argument) {
  const Tokens literal = expanded(argument);
  if (literal.size() != 1 || literal.front().kind != TokenKind::string) {
    return workspace_.diagnostics.error(use.location, "'_Pragma' needs one string literal");
  }
  pragmas_.run_quoted(scanner_.text(literal.front()), use.location);
}

Tokens Builtins::expanded(std::span<const Token> argument) {
  Tokens tokens;
  expander_.expand_line(argument, /*is_condition=*/false, tokens);
  return tokens;
}

}  // namespace tessera::c
