#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// A byte of some source file. All files share one range of numbers.
enum class Location : std::uint32_t { none };

struct SourceFile {
  std::string name;
  std::string text;  ///< Without a byte order mark.
  Location start;

  Location location_of(const char* byte) const {
    return static_cast<Location>(static_cast<std::uint32_t>(start) + (byte - text.data()));
  }
};

/// A location as people read it.
struct Place {
  std::string_view file;
  std::uint32_t line;
  std::uint32_t column;  ///< In bytes, from 1.
  std::string_view line_text;
};

/// Owns the text of every file of one compilation. References to the files stay valid.
class SourceFiles {
 public:
  const SourceFile& add(std::string name, std::string text);
  const SourceFile& load(const std::string& path);

  /// From the line after the one that ends at `line_end`, places count from `line` and name `file`.
  void renumber(Location line_end, std::uint32_t line, std::string file);

  Place place_of(Location location) const;

 private:
  struct Entry {
    SourceFile file;
    mutable std::vector<std::uint32_t> line_starts;  ///< Found when first needed.
    mutable std::uint32_t recent_line = 1;           ///< Most searches end a little after the last one.

    std::uint32_t line_at(Location location) const;
  };

  struct Renumbering {
    std::uint32_t shift;  ///< Added to the line, modulo 2^32.
    std::string file;
  };

  const Entry& entry_of(Location location) const;

  std::deque<Entry> entries_;
  std::map<Location, Renumbering> renumberings_;
  std::uint64_t next_start_ = 1;
};

}  // namespace tessera
