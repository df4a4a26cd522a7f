#pragma once

#include <fmt/format.h>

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
    std::string row;
    for (const auto& element : elements) {
      row += fmt::format("{}, ", element);
      if (row.size() > 100) line("  {}", std::exchange(row, {}));
    }
    line("  {}{{}}}};", row);
  }

  void append(std::string_view text) { text_ += text; }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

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
