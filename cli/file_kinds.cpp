#include "cli/file_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>

#include "cli/program.hpp"

namespace tessera::cli {
namespace {

struct Row {
  FileKind kind;
  std::string_view extension;
  std::string_view language{};
};

constexpr auto rows = std::to_array<Row>({
    {FileKind::c, ".c", "c"},
    {FileKind::c, ".h", "c-header"},
    {FileKind::preprocessed_c, ".i", "cpp-output"},
    {FileKind::pascal, ".pas", "pascal"},
    {FileKind::lox, ".lox", "lox"},
    {FileKind::qbe, ".ssa", "qbe"},
    {FileKind::ir, ".tir", "tir"},
    {FileKind::assembly, ".s", "assembler"},
    {FileKind::assembly_with_macros, ".S", "assembler-with-cpp"},
    {FileKind::linkable, ".o"},
    {FileKind::linkable, ".lo"},
    {FileKind::linkable, ".a"},
    {FileKind::linkable, ".so"},
    {FileKind::linkable, ".pcode"},
});

std::string list_of(std::string_view Row::*column) {
  std::string list;
  for (const Row& row : rows) {
    if (!(row.*column).empty()) list.append(list.empty() ? "" : " ").append(row.*column);
  }
  return list;
}

}  // namespace

FileKind kind_by_extension(const std::string& path) {
  if (path.ends_with(".S")) return FileKind::assembly_with_macros;
  for (const Row& row : rows) {
    if (boost::algorithm::iends_with(path, row.extension)) return row.kind;
  }
  const bool is_versioned_library = path.find(".so.") != path.npos;
  if (is_versioned_library) return FileKind::linkable;
  throw UsageError(fmt::format("cannot tell the language of '{}': give -x, or one of the extensions {}", path,
                               list_of(&Row::extension)));
}

std::optional<FileKind> kind_named(const std::string& language) {
  if (language == "none") return std::nullopt;
  const auto row = std::ranges::find(rows, language, &Row::language);
  if (row != rows.end()) return row->kind;
  throw UsageError(fmt::format("-x takes none or one of {}, not '{}'", list_of(&Row::language), language));
}

std::string language_of(FileKind kind) {
  return std::string(std::ranges::find(rows, kind, &Row::kind)->language);
}

}  // namespace tessera::cli
