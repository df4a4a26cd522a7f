#include "frontend/c/preprocess/headers.hpp"

#include <algorithm>
#include <filesystem>

#include "support/files.hpp"

namespace tessera::c {
namespace {

bool is_same_file(const SourceFile& a, const SourceFile& b) {
  std::error_code ignored;
  return a.text == b.text && std::filesystem::equivalent(a.name, b.name, ignored);
}

}  // namespace

void HeaderSearch::add_folder(const std::string& folder, bool is_system) {
  std::string prefix = folder.empty() || folder.ends_with('/') ? folder : folder + '/';
  const auto earlier = std::find_if(folders_.begin() + quote_count_, folders_.end(),
                                    [&](const Folder& old) { return old.prefix == prefix; });
  if (earlier != folders_.end()) {
    // As in gcc, `-I` cannot move a system folder ahead of the others.
    if (earlier->is_system || !is_system) return;
    folders_.erase(earlier);
  }
  folders_.push_back({std::move(prefix), is_system});
}

Header& HeaderSearch::add(const SourceFile& file) {
  return by_path_[file.name] = {&file};
}

std::optional<FoundHeader> HeaderSearch::find(std::string_view spelling, const FoundHeader& includer,
                                              bool is_next) {
  const std::string_view name = spelling.substr(1, spelling.size() - 2);
  const bool is_absolute = name.starts_with('/');
  if (is_absolute || (spelling.front() == '"' && !is_next)) {
    const std::string_view path = includer.header->file->name;
    const std::string_view folder = is_absolute ? "" : path.substr(0, path.rfind('/') + 1);
    if (Header* header = open(folder, name)) return FoundHeader{header, 0, includer.is_system};
    if (is_absolute) return std::nullopt;
  }
  const std::uint32_t first = spelling.front() == '"' ? 0 : quote_count_;
  for (std::uint32_t at = is_next ? std::max(first, includer.next_folder) : first; at < folders_.size();
       ++at) {
    const Folder& folder = folders_[at];
    if (Header* header = open(folder.prefix, name)) return FoundHeader{header, at + 1, folder.is_system};
  }
  return std::nullopt;
}

Header* HeaderSearch::open(std::string_view folder, std::string_view name) {
  const auto [entry, is_new] = by_path_.try_emplace(path_.assign(folder).append(name));
  Header& header = entry->second;
  if (is_new) {
    std::optional<std::string> text = read_file_if_present(path_);
    if (text) header.file = &files_.add(path_, std::move(*text));
  }
  return header.file ? &header : nullptr;
}

bool HeaderSearch::is_once_only(const Header& header) const {
  return std::any_of(once_only_.begin(), once_only_.end(), [&](const SourceFile* file) {
    return file == header.file || is_same_file(*file, *header.file);
  });
}

}  // namespace tessera::c
