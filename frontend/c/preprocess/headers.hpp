#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/interner.hpp"
#include "support/source_files.hpp"

namespace tessera::c {

/// A file that has been read, however often it is included.
struct Header {
  const SourceFile* file = nullptr;
  std::optional<Name> guard{};  ///< While this macro is defined, including the file has no effect.
};

struct FoundHeader {
  Header* header;
  std::uint32_t next_folder = 0;  ///< Where an `#include_next` in it starts to search.
  bool is_system = false;
};

/// Finds headers, and asks the file system about each path only once.
class HeaderSearch {
 public:
  explicit HeaderSearch(SourceFiles& files) : files_(files) {}

  /// Adds to the end of the search path. A folder that is named twice counts once.
  void add_folder(const std::string& folder, bool is_system);
  /// The folders so far serve only for names in quotes.
  void end_quote_folders() { quote_count_ = folders_.size(); }
  Header& add(const SourceFile& file);

  /// `spelling` is `<name>` or `"name"`. Throws `InputError` if the file exists but cannot be read.
  std::optional<FoundHeader> find(std::string_view spelling, const FoundHeader& includer, bool is_next);

  /// For `#pragma once`, which also holds for the file's other paths.
  void make_once_only(const Header& header) { once_only_.push_back(header.file); }
  bool is_once_only(const Header& header) const;

 private:
  struct Folder {
    std::string prefix;  ///< It ends in a slash.
    bool is_system;
  };

  Header* open(std::string_view folder, std::string_view name);

  SourceFiles& files_;
  std::vector<Folder> folders_;
  std::uint32_t quote_count_ = 0;
  std::unordered_map<std::string, Header> by_path_;  ///< A path that names no file has a null `file`.
  std::vector<const SourceFile*> once_only_;
  std::string path_;
};

}  // namespace tessera::c
