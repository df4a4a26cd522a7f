#include "support/source_files.hpp"

#include <algorithm>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/id_vector.hpp"

namespace tessera {

const SourceFile& SourceFiles::add(std::string name, std::string text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());

  const auto start = static_cast<Location>(next_start_);
  next_start_ += text.size() + 1;
  if (next_start_ > UINT32_MAX) throw InputError("the source files together are larger than 4 GB");
  return entries_.emplace_back(Entry{{std::move(name), std::move(text), start}, {}}).file;
}

const SourceFile& SourceFiles::load(const std::string& path) {
  return add(path, read_file(path));
}

Place SourceFiles::place_of(Location location) const {
  const auto after =
      std::upper_bound(entries_.begin(), entries_.end(), location,
                       [](Location wanted, const Entry& entry) { return wanted < entry.file.start; });
  const Entry& entry = *std::prev(after);
  const std::string_view text = entry.file.text;

  std::vector<std::uint32_t>& starts = entry.line_starts;
  if (starts.empty()) {
    starts.push_back(0);
    for (std::size_t end = text.find('\n'); end != text.npos; end = text.find('\n', end + 1)) {
      starts.push_back(end + 1);
    }
  }

  const std::uint32_t offset = index(location) - index(entry.file.start);
  const std::uint32_t line = std::upper_bound(starts.begin(), starts.end(), offset) - starts.begin();
  const std::uint32_t first = starts[line - 1];
  const std::uint32_t end = line < starts.size() ? starts[line] - 1 : text.size();
  std::string_view line_text = text.substr(first, end - first);
  if (line_text.ends_with('\r')) line_text.remove_suffix(1);
  return {entry.file.name, line, offset - first + 1, line_text};
}

}  // namespace tessera
