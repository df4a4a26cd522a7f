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

struct PreprocessOptions {
  Standard standard{};
  std::vector<MacroOption> macros{};
  std::vector<std::string> include_folders{};
  /// Searched after `include_folders` and before the target's. One of them holds C's own headers.
  std::vector<std::string> system_folders{};
  /// Read before the source, as `-include` asks.
  std::vector<std::string> forced_includes{};
  /// For the output of a preprocessor: no macro is defined or expanded.
  bool is_preprocessed = false;
  /// The compiler's answers to `__has_attribute` and `__has_builtin`. Without them both give 0.
  bool (*has_attribute)(std::string_view name) = nullptr;
  bool (*has_builtin)(std::string_view name) = nullptr;
};

}  // namespace tessera::c
