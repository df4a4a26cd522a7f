#include "mdesc/syntax_hints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/suggestion.hpp"

namespace tessera::mdesc::syntax {
namespace {

constexpr std::string_view word_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

struct Habit {
  std::string_view start;
  std::string_view advice;
};

constexpr auto habits = std::to_array<Habit>({
    {"//", "a comment starts with '#'"},
    {"/*", "a comment starts with '#'"},
    {";", "a rule or a declaration needs no ';' at its end"},
    {"->", "an action follows '=>'"},
    {"'", "a string stands between double quotes"},
    {"\"", "assembly text follows 'asm'"},
    {"enc", "'enc' follows the text of its instruction, as in: asm \"nop\" enc byte(0)"},
    {"cost", "clauses stand between a rule's pattern and its action"},
    {"if", "clauses stand between a rule's pattern and its action"},
    {"tie", "clauses stand between a rule's pattern and its action"},
    {"fix", "clauses stand between a rule's pattern and its action"},
    {"clobber", "clauses stand between a rule's pattern and its action"},
    {"early", "clauses stand between a rule's pattern and its action"},
    {"temp", "clauses stand between a rule's pattern and its action"},
});

std::string_view without_end(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

}  // namespace

Mistake syntax_error(const SourceFile& file, const char* where, const std::string& wanted) {
  const std::string_view rest = std::string_view(file.text).substr(where - file.text.data());
  const std::string_view next_word = rest.substr(0, rest.find_first_not_of(word_characters));
  const std::string_view before = without_end({file.text.data(), where}, " \t\r\n");
  const std::string_view last_word = before.substr(without_end(before, word_characters).size());
  const auto mistake = [&](const char* place, std::string_view advice) {
    return Mistake{file.location_of(place),
                   fmt::format("expected {}{}{}", wanted, advice.empty() ? "" : "; ", advice)};
  };

  if (before.ends_with(';')) return mistake(&before.back(), habits[2].advice);
  if (before.ends_with('/') && rest.starts_with('/')) return mistake(&before.back(), habits[0].advice);
  const bool is_between_declarations = wanted.find("rule") != std::string::npos;
  if (!is_between_declarations) {
    const bool is_reserved = std::ranges::count(reserved_words, next_word) > 0 && wanted == "a name";
    return mistake(where, is_reserved              ? fmt::format("'{}' is a keyword", next_word)
                          : rest.starts_with('\'') ? std::string(habits[4].advice)
                                                   : "");
  }
  if (const std::string_view keyword = nearest_name(last_word, reserved_words);
      !keyword.empty() && std::ranges::count(reserved_words, last_word) == 0 && !before.ends_with('"')) {
    return {file.location_of(last_word.data()),
            fmt::format("'{}' is not a keyword; did you mean '{}'?", last_word, keyword)};
  }
  for (const Habit& habit : habits) {
    if (next_word.empty() ? rest.starts_with(habit.start) : next_word == habit.start)
      return mistake(where, habit.advice);
  }
  return mistake(where, "");
}

}  // namespace tessera::mdesc::syntax
