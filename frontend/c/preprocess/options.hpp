#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tessera::c {

/// What `-std=` chooses.
struct Standard {
  unsigned year = 2011;  ///< 1989, 1999, 2011 or 2017.
  bool is_gnu = true;    ///< If not, trigraphs are replaced, and `asm` and `typeof` are identifiers.
};

/// A `-D` or a `-U`.
struct MacroOption {
  std::string text;  ///< `NAME`; to define it, also `NAME=BODY` or `NAME(PARAMETERS)=BODY`.
  bool undefines = false;
};

/// A header that was read.
struct Inclusion {
  std::string path;
  bool is_system;
};

struct PreprocessOptions {
  Standard standard{};
  std::vector<MacroOption> macros{};
  /// Searched first, but only for names in quotes.
  std::vector<std::string> quote_folders{};
  std::vector<std::string> include_folders{};
  /// Searched after `include_folders` and before the target's. One of them holds C's own headers.
  std::vector<std::string> system_folders{};
  bool searches_target_folders = true;
  std::vector<std::string> last_folders{};
  /// If it is given, each inclusion is added to it.
  std::vector<Inclusion>* inclusions = nullptr;
  /// Read before the source, as `-include` asks.
  std::vector<std::string> forced_includes{};
  /// For the output of a preprocessor: no macro is defined or expanded.
  bool is_preprocessed = false;
  /// The compiler's answers to `__has_attribute` and `__has_builtin`. Without them both give 0.
  bool (*has_attribute)(std::string_view name) = nullptr;
  bool (*has_builtin)(std::string_view name) = nullptr;
};

}  // namespace tessera::c
