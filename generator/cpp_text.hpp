#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <utility>

namespace tessera::generator {

/// C++ source under construction.
class CppText {
 public:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    append(fmt::format(format, std::forward<Arguments>(arguments)...));
    text_ += '\n';
  }

  /// An array is never empty: it ends in a spare element.
  template <class Elements>
  void array(std::string_view type, std::string_view name, const Elements& elements) {
    line("inline constexpr {} {}[] = {{", type, name);
    line("  {}{{}}}};", append_full_rows(elements));
  }

  void append(std::string_view text) { text_ += text; }
  const std::string& text() const { return text_; }

 protected:
  /// Returns the last row, which is not full.
  template <class Elements>
  std::string append_full_rows(const Elements& elements) {
    std::string row;
    for (const auto& element : elements) {
      row += fmt::format("{}, ", element);
      if (row.size() > 100) line("  {}", std::exchange(row, {}));
    }
    return row;
  }

 private:
  std::string text_;
};

/// A name of the description as a C++ identifier. One that C++ reserves gets an underscore after it.
inline std::string identifier(std::string name) {
  constexpr std::string_view reserved =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t"
      " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit "
      "continue"
      " decltype default delete do double dynamic_cast else enum explicit export extern false float for "
      "friend"
      " goto if inline int linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq "
      "private"
      " protected public register reinterpret_cast requires return short signed sizeof static static_assert"
      " static_cast struct switch template this thread_local throw true try typedef typeid typename typeof "
      "union"
      " unix unsigned using virtual void volatile wchar_t while xor xor_eq ";
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (name.empty() || std::isdigit(name[0]) != 0) return "matcher_" + name;
  return reserved.find(' ' + name + ' ') == std::string_view::npos ? name : name + '_';
}

/// A C++ string literal of any bytes.
inline std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    const bool is_plain = byte >= ' ' && byte < 127 && byte != '"' && byte != '\\' && byte != '?';
    literal += is_plain ? std::string(1, byte) : fmt::format("\\{:03o}", byte);
  }
  return literal + '"';
}

}  // namespace tessera::generator
