#include "support/source_files.hpp"

#include <algorithm>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/id_vector.hpp"

namespace tessera {

const SourceFile& SourceFiles::add(std::string name, std::string text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError("'" + name + "' is in UTF-16 or UTF-32; save it as UTF-8");
  }
  // Old Macintosh files end their lines with a carriage return alone.
  if (text.find('\n') == text.npos) std::replace(text.begin(), text.end(), '\r', '\n');

  const auto start = static_cast<Location>(next_start_);
  next_start_ += text.size() + 1;
  if (next_start_ > UINT32_MAX) throw InputError("the source files together are larger than 4 GB");
  return entries_.emplace_back(Entry{{std::move(name), std::move(text), start}, {}}).file;
}

const SourceFile& SourceFiles::load(const std::string& path) {
  return add(path, read_file(path));
}

void SourceFiles::renumber(Location line_end, std::uint32_t line, std::string file) {
  const std::uint32_t shift = line - (entry_of(line_end).line_at(line_end) + 1);
  renumberings_.insert_or_assign(line_end, Renumbering{shift, std::move(file)});
}

Place SourceFiles::place_of(Location location) const {
  const Entry& entry = entry_of(location);
  const std::string_view text = entry.file.text;
  const std::uint32_t line = entry.line_at(location);
  const std::uint32_t first = entry.line_starts[line - 1];
  const std::uint32_t end = line < entry.line_starts.size() ? entry.line_starts[line] - 1 : text.size();
  std::string_view line_text = text.substr(first, end - first);
  if (line_text.ends_with('\r')) line_text.remove_suffix(1);
  Place place{entry.file.name, line, index(location) - index(entry.file.start) - first + 1, line_text};

  const auto later = renumberings_.lower_bound(location);
  if (later != renumberings_.begin() && std::prev(later)->first >= entry.file.start) {
    const Renumbering& renumbering = std::prev(later)->second;
    place.file = renumbering.file;
    place.line += renumbering.shift;
  }
  return place;
}

const SourceFiles::Entry& SourceFiles::entry_of(Location location) const {
  const auto after =
      std::upper_bound(entries_.begin(), entries_.end(), location,
                       [](Location wanted, const Entry& entry) { return wanted < entry.file.start; });
  return *std::prev(after);
}

std::uint32_t SourceFiles::Entry::line_at(Location location) const {
  if (line_starts.empty()) {
    const std::string_view text = file.text;
    line_starts.push_back(0);
    for (std::size_t end = text.find('\n'); end != text.npos; end = text.find('\n', end + 1)) {
      line_starts.push_back(end + 1);
    }
  }

  constexpr std::size_t nearby = 8;
  const std::uint32_t offset = index(location) - index(file.start);
  auto first = line_starts.begin();
  auto last = line_starts.end();
  if (recent_line + nearby < line_starts.size() && first[recent_line - 1] <= offset &&
      offset < first[recent_line + nearby]) {
    first += recent_line;
    last = first + nearby;
  }
  recent_line = std::upper_bound(first, last, offset) - line_starts.begin();
  return recent_line;
}

}  // namespace tessera
