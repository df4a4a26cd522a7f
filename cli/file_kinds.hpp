#pragma once

#include <optional>
#include <string>

namespace tessera::cli {

enum class FileKind { c, preprocessed_c, pascal, lox, qbe, ir, assembly, assembly_with_macros, linkable };

/// Throws `UsageError` for one that is unknown.
FileKind kind_by_extension(const std::string& path);
/// The value of `-x`. Nothing for `none`.
std::optional<FileKind> kind_named(const std::string& language);
std::string language_of(FileKind kind);

constexpr bool is_assembly(FileKind kind) {
  return kind == FileKind::assembly || kind == FileKind::assembly_with_macros;
}

constexpr bool is_source(FileKind kind) {
  return !is_assembly(kind) && kind != FileKind::linkable;
}

}  // namespace tessera::cli
