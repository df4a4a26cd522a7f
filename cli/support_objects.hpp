// What a program is linked with: its language's runtime, and what its target lacks of a C library or libgcc.
#pragma once

#include <array>

#include "cli/options.hpp"
#include "cli/tools.hpp"

namespace tessera::cli {

/// Writes the objects into `folder`, and gives their paths: the start-up file's first, and then the
/// runtime's.
Words make_support_objects(const Target& target, const TemporaryFolder& folder);

/// The C that a language's compiled programs call.
struct LanguageRuntime {
  std::string_view language;
  std::string_view marker;  ///< A symbol that each of those programs imports.
  std::string_view folder;

  /// `contents` are those of an object, or of assembly text.
  bool is_needed_by(std::string_view contents) const { return contents.find(marker) != contents.npos; }
  bool is_needed_by(const ir::Module& module) const;

  ir::Module to_module(const Target& target, opt::Level level) const;
  /// Gives the path of the object.
  std::string make_object(const Target& target, const TemporaryFolder& destination) const;
};

inline constexpr std::array language_runtimes{
    LanguageRuntime{"Lox", "__lox_start", "lox"},
    LanguageRuntime{"Pascal", "__pascal_start", "pascal"},
};

/// Compiles a C file of Tessera's own. Its functions give way to a program's, where the assembler can say so.
void make_library_object(const Target& target, const std::filesystem::path& source,
                         const std::string& output);

}  // namespace tessera::cli
