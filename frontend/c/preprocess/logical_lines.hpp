#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/source_files.hpp"

namespace tessera::c {

/// Translation phases 1 and 2: hands out a file in stretches of whole lines, free of trigraphs and splices.
/// Only the lines that had some are copied.
class LogicalLines {
 public:
  LogicalLines(const SourceFile& file, bool has_trigraphs);
  LogicalLines(const LogicalLines&) = delete;

  /// Valid until the next call. It ends in a newline or is followed by a 0. Empty at the end of the file.
  std::string_view next_stretch();

  /// `byte` is in the current stretch, or at its end.
  Location location_of(const char* byte) const {
    return file_.location_of(origins_.empty() ? byte : origins_[byte - copy_.data()]);
  }

 private:
  std::size_t find_splice() const;
  std::size_t find_trigraph() const;
  char trigraph_at(std::size_t offset) const;
  std::size_t line_end_length(std::size_t offset) const;
  void copy_line();

  const SourceFile& file_;
  std::string_view text_;
  bool has_trigraphs_;
  std::size_t offset_ = 0;
  std::size_t next_splice_;
  std::size_t next_trigraph_;
  std::string copy_;
  std::vector<const char*> origins_;  ///< Of each byte of `copy_`, while that is the current stretch.
};

}  // namespace tessera::c
