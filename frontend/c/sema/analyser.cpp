#include "frontend/c/sema/analyser.hpp"

#include "support/nesting.hpp"

namespace tessera::c {

std::string Analyser::text_of(const Detail& detail) const {
  if (const auto* name = std::get_if<Name>(&detail)) {
    return std::string(*name == no_name ? "<anonymous>" : text_of(*name));
  }
  if (const auto* type = std::get_if<Type>(&detail)) return spell(types_, shared_.program.names, *type);
  if (const auto* kind = std::get_if<TokenKind>(&detail)) return std::string(spelling(*kind));
  if (const auto* number = std::get_if<std::uint64_t>(&detail)) return std::to_string(*number);
  return std::string(std::get<std::string_view>(detail));
}

std::string Analyser::message(std::string_view format, Details details) const {
  std::string text;
  for (const Detail& detail : details) {
    const std::size_t gap = format.find("{}");
    text += format.substr(0, gap);
    text += text_of(detail);
    format.remove_prefix(gap + 2);
  }
  return text += format;
}

ExprId Analyser::error(Location location, std::string_view format, Details details) const {
  shared_.diagnostics.error(location, message(format, details));
  return ExprId::invalid;
}

void Analyser::warning(Location location, std::string_view format, Details details,
                       std::string_view name) const {
  shared_.diagnostics.warning(location, message(format, details), name);
}

void Analyser::note(Location location, std::string_view format, Details details) const {
  shared_.diagnostics.note(location, message(format, details));
}

void Analyser::clash(Location location, std::string_view format, Name name, Location previous) const {
  error(location, format, {name});
  note(previous, "'{}' was declared here", {name});
}

void Analyser::declare_name(Name name, Location location, const Binding::Meaning& meaning) const {
  if (const Binding* previous = scopes_.find_in_innermost(name)) {
    const bool is_same_kind = previous->meaning.index() == meaning.index();
    clash(location,
          is_same_kind ? "redefinition of '{}'" : "'{}' is redeclared as a different kind of symbol", name,
          previous->location);
  }
  scopes_.bind({.name = name, .location = location, .meaning = meaning});
}

std::optional<std::int64_t> Analyser::integer_constant(ExprId id, std::string_view what) const {
  const auto value = build_.integer_of(id);
  if (!value && !type_of(id).is_error()) error(location_of(id), "{} is not an integer constant", {what});
  return value;
}

bool Analyser::require_complete(Type type, Location location, std::string_view what) const {
  if (types_[type].is_complete) return true;
  error(location, "{} has {} type '{}'",
        {what, types_[type].is_function() ? "function" : "incomplete", type});
  return false;
}

void Analyser::limit_complexity(Type type, Location location) const {
  if (types_[type].depth > Nesting::limit) {
    shared_.diagnostics.fatal(location, message("the type is nested more than {} deep", {Nesting::limit}));
  }
  if (types_[type].breadth > breadth_limit) {
    shared_.diagnostics.fatal(location,
                              message("the type involves more than {} parameters", {breadth_limit}));
  }
}

}  // namespace tessera::c
