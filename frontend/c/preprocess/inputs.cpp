#include "frontend/c/preprocess/inputs.hpp"

#include <fmt/core.h>

namespace tessera::c {

Inputs::Inputs(const PreprocessOptions& options, const ir::TargetInfo& target, Scanner& scanner,
               const MacroTable& macros, const Workspace& workspace)
    : scanner_(scanner),
      macros_(macros),
      diagnostics_(workspace.diagnostics),
      has_trigraphs_(!options.standard.is_gnu && !options.is_preprocessed),
      inclusions_(options.inclusions),
      search_(workspace.files) {
  for (const std::string& folder : options.quote_folders) search_.add_folder(folder, false);
  search_.end_quote_folders();
  for (const std::string& folder : options.include_folders) search_.add_folder(folder, false);
  for (const std::string& folder : options.system_folders) search_.add_folder(folder, true);
  if (options.searches_target_folders) {
    for (const std::string& folder : target.include_folders) search_.add_folder(folder, true);
  }
  for (const std::string& folder : options.last_folders) search_.add_folder(folder, true);
}

void Inputs::open(const SourceFile& file, bool is_system) {
  push({.header = &search_.add(file), .is_system = is_system});
}

void Inputs::include(std::string_view spelling, bool is_next, Location location) {
  const std::optional<FoundHeader> found = find(spelling, is_next, location);
  if (!found) diagnostics_.fatal(location, fmt::format("cannot find the header {}", spelling));
  const Header& header = *found->header;
  if ((header.guard && macros_.find(*header.guard)) || search_.is_once_only(header)) return;

  if (depth() > depth_limit) {
    diagnostics_.fatal(location, fmt::format("#include is nested more than {} deep", depth_limit));
  }
  if (++inclusion_count_ > inclusion_limit) {
    diagnostics_.fatal(location, fmt::format("files are included more than {} times", inclusion_limit));
  }
  if (inclusions_ != nullptr) inclusions_->push_back({header.file->name, found->is_system});
  push(*found);
}

bool Inputs::can_include(std::string_view spelling, bool is_next, Location location) {
  return find(spelling, is_next, location).has_value();
}

std::optional<FoundHeader> Inputs::find(std::string_view spelling, bool is_next, Location location) {
  try {
    return search_.find(spelling, current_->origin, is_next);
  } catch (const InputError& error) {
    diagnostics_.fatal(location, error.what());
  }
}

void Inputs::push(const FoundHeader& origin) {
  current_ = &open_.emplace_back(origin, has_trigraphs_, scanner_, diagnostics_);
}

bool Inputs::close() {
  for (const Conditional& conditional : current_->conditionals) {
    diagnostics_.error(conditional.location, "this conditional has no #endif");
  }
  if (depth() == 1) return false;
  open_.pop_back();
  current_ = &open_.back();
  return true;
}

std::optional<std::string> Inputs::header_name(std::span<const Token> tokens, Location location) const {
  const std::string spelling = scanner_.text(tokens);
  const bool is_quoted = tokens.size() == 1 && tokens[0].kind == TokenKind::string && spelling[0] == '"';
  const bool is_bracketed = spelling.starts_with('<') && spelling.ends_with('>');
  if (is_quoted || is_bracketed) return spelling;
  diagnostics_.error(location, "expected \"FILE\" or <FILE>");
  return std::nullopt;
}

}  // namespace tessera::c
