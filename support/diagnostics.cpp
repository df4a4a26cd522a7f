#include "support/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tessera {
namespace {

bool continues_character(char byte) {
  return (byte & 0xC0) == 0x80;
}

/// The line, cut to the part near the column, and a caret under that column.
std::string excerpt(const Place& place) {
  constexpr std::size_t context = 120;
  const std::string_view line = place.line_text;
  const std::size_t caret = std::min<std::size_t>(place.column - 1, line.size());
  std::size_t first = caret > context ? caret - context : 0;
  std::size_t end = std::min(line.size(), caret + context);
  while (first < caret && continues_character(line[first])) ++first;
  while (end < line.size() && end > caret && continues_character(line[end])) --end;

  std::string text;
  for (const char byte : line.substr(first, end - first)) {
    const bool is_control = static_cast<unsigned char>(byte) < ' ' && byte != '\t';
    text += is_control ? '?' : byte;
  }
  text += '\n';
  for (const char byte : line.substr(first, caret - first)) {
    if (!continues_character(byte)) text += byte == '\t' ? '\t' : ' ';
  }
  return text + "^\n";
}

}  // namespace

void Diagnostics::error(Location location, std::string_view message) {
  add(location, "error", message);
  last_silenced_ = false;
  if (++error_count_ < error_limit) return;
  add(Location::none, "note", "too many errors; stopping");
  throw ReportedError();
}

void Diagnostics::fatal(Location location, std::string_view message) {
  error(location, message);
  throw ReportedError();
}

void Diagnostics::warning(Location location, std::string_view message, std::string_view name) {
  const auto named = warnings_.by_name.find(name);
  const WarningOptions::Treatment treatment =
      named == warnings_.by_name.end() ? warnings_.others : named->second;
  last_silenced_ = warnings_.is_silent || treatment == WarningOptions::silenced;
  if (last_silenced_) return;
  if (treatment != WarningOptions::error) return add(location, "warning", message);
  error(location, fmt::format("{} [-Werror{}{}]", message, name.empty() ? "" : "=", name));
}

void Diagnostics::note(Location location, std::string_view message) {
  if (!last_silenced_) add(location, "note", message);
}

void Diagnostics::add(Location location, std::string_view severity, std::string_view message) {
  if (location == Location::none) {
    text_ += fmt::format("tessera: {}: {}\n", severity, message);
    return;
  }
  const Place place = files_.place_of(location);
  text_ += fmt::format("{}:{}:{}: {}: {}\n{}", place.file, place.line, place.column, severity, message,
                       excerpt(place));
}

}  // namespace tessera
