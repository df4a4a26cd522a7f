#include "frontend/c/preprocess/directives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "frontend/c/preprocess/condition.hpp"

namespace tessera::c {

enum class Directives::Kind : std::uint8_t {
  define,
  endif,
  ifdef,
  ifndef,
  if_expression,
  else_group,
  include,
  undef,
  elif_expression,
  elifdef,
  elifndef,
  include_next,
  line,
  error,
  warning,
  pragma,
  ident,
  sccs,
  unknown,
};

namespace {

/// In the order of `Kind`: the commonest first.
constexpr std::array directive_names{"define",  "endif", "ifdef",   "ifndef",  "if",       "else",
                                     "include", "undef", "elif",    "elifdef", "elifndef", "include_next",
                                     "line",    "error", "warning", "pragma",  "ident",    "sccs"};

}  // namespace

Directives::Directives(Inputs& inputs, MacroTable& macros, Expander& expander, Pragmas& pragmas,
                       Scanner& scanner, const LiteralReader& literals, const Workspace& workspace)
    : inputs_(inputs),
      macros_(macros),
      expander_(expander),
      pragmas_(pragmas),
      scanner_(scanner),
      literals_(literals),
      files_(workspace.files),
      diagnostics_(workspace.diagnostics),
      defined_(scanner.name("defined")) {
  static_assert(directive_names.size() == kind_count && index(Kind::unknown) == kind_count);
  std::transform(directive_names.begin(), directive_names.end(), names_.begin(),
                 [&](std::string_view name) { return scanner.name(name); });
}

Directives::Kind Directives::kind_of(const Token& name) const {
  if (!is_word(name.kind)) return Kind::unknown;
  return static_cast<Kind>(std::find(names_.begin(), names_.end(), name.name) - names_.begin());
}

void Directives::run(Location hash) {
  const Token name = lexer().next_in_line();
  const Kind kind = kind_of(name);
  if (kind == Kind::include || kind == Kind::include_next) return include(kind == Kind::include_next);

  lexer().read_line(line_);
  switch (kind) {
    case Kind::define: return define(name);
    case Kind::undef: return undefine(name);
    case Kind::line: return renumber(name, /*is_line_marker=*/false);
    case Kind::error:
    case Kind::warning: return report(name, kind == Kind::error);
    case Kind::pragma: return pragmas_.run(line_, name.location);
    case Kind::ident:
    case Kind::sccs: return;
    case Kind::ifdef:
    case Kind::ifndef:
    case Kind::if_expression:
      if (!open_conditional(kind, hash, name)) skip_groups();
      return;
    case Kind::unknown:
      if (name.kind == TokenKind::end) return;
      if (name.kind == TokenKind::number) return renumber(name, /*is_line_marker=*/true);
      return diagnostics_.error(name.location, fmt::format("unknown directive '#{}'", scanner_.text(name)));
    default:
      if (!continue_conditional(kind, name)) skip_groups();
  }
}

bool Directives::open_conditional(Kind kind, Location hash, const Token& name) {
  OpenFile& file = inputs_.current();
  Conditional conditional{.location = name.location, .has_chosen = test(kind, name)};
  if (kind == Kind::ifndef && hash == file.first_token && line_.size() == 1) {
    conditional.guard = line_.front().name;
  }
  file.conditionals.push_back(conditional);
  return conditional.has_chosen;
}

/// `#elif` and its kin, `#else` or `#endif`.
bool Directives::continue_conditional(Kind kind, const Token& name) {
  OpenFile& file = inputs_.current();
  if (file.conditionals.empty()) {
    diagnostics_.error(name.location, fmt::format("#{} without #if", scanner_.text(name)));
    return true;
  }
  if (kind == Kind::endif || kind == Kind::else_group) expect_line_end(0);

  Conditional& conditional = file.conditionals.back();
  if (kind == Kind::endif) {
    if (conditional.guard && file.lexer.peek() == 0) file.origin.header->guard = conditional.guard;
    file.conditionals.pop_back();
    return true;
  }
  if (conditional.has_else) {
    diagnostics_.error(name.location, fmt::format("#{} after #else", scanner_.text(name)));
  }
  conditional.has_else = kind == Kind::else_group;
  conditional.guard.reset();
  if (conditional.has_chosen) return false;
  conditional.has_chosen = conditional.has_else || test(kind, name);
  return conditional.has_chosen;
}

bool Directives::test(Kind kind, const Token& name) {
  if (kind == Kind::if_expression || kind == Kind::elif_expression) {
    expand_line(/*is_condition=*/true);
    expanded_.push_back({.location = lexer().location()});
    return condition_holds(expanded_, scanner_, literals_, diagnostics_);
  }
  const Token* const macro = macro_name(name, /*is_changed=*/false);
  if (!macro) return false;
  expect_line_end(1);
  return (macros_.find(macro->name) != nullptr) == (kind == Kind::ifdef || kind == Kind::elifdef);
}

void Directives::skip_groups() {
  std::size_t depth = 0;
  while (lexer().skip_to_directive()) {
    const Token name = lexer().next_in_line();
    switch (const Kind kind = kind_of(name)) {
      case Kind::ifdef:
      case Kind::ifndef:
      case Kind::if_expression: ++depth; break;
      case Kind::elif_expression:
      case Kind::elifdef:
      case Kind::elifndef:
      case Kind::else_group:
      case Kind::endif:
        if (depth == 0) {
          lexer().read_line(line_);
          if (continue_conditional(kind, name)) return;
        } else if (kind == Kind::endif) {
          --depth;
        }
        break;
      default: break;
    }
  }
}

void Directives::define(const Token& directive) {
  const Token* const name = macro_name(directive, /*is_changed=*/true);
  Macro* const macro = name ? macros_.parse(*name, std::span(line_).subspan(1)) : nullptr;
  if (!macro) return;
  const Macro* const old = macros_.find(name->name);
  if (old && !are_identical(*old, *macro) && !inputs_.current().origin.is_system) {
    diagnostics_.warning(name->location, fmt::format("macro '{}' is redefined", scanner_.text(*name)));
    if (old->builtin == Builtin::none) diagnostics_.note(old->location, "it was defined here");
  }
  macros_.bind(name->name, macro);
}

void Directives::undefine(const Token& directive) {
  const Token* const name = macro_name(directive, /*is_changed=*/true);
  if (!name) return;
  expect_line_end(1);
  macros_.bind(name->name, nullptr);
}

void Directives::include(bool is_next) {
  const Location location = lexer().next_location_in_line();
  std::optional<std::string> name = lexer().take_header_name();
  lexer().read_line(line_);
  if (name) {
    expect_line_end(0);
  } else {
    expand_line(/*is_condition=*/false);
    name = inputs_.header_name(expanded_, location);
  }
  if (name) inputs_.include(*name, is_next, location);
}

/// `#line NUMBER ["FILE"]`, or gcc's `# NUMBER ["FILE" FLAGS...]`, whose number is in `directive`.
void Directives::renumber(const Token& directive, bool is_line_marker) {
  if (is_line_marker) line_.insert(line_.begin(), directive);
  expand_line(/*is_condition=*/false);
  const std::string_view digits = expanded_.empty() ? "" : scanner_.text(expanded_.front());
  std::uint32_t line = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), line);
  if (failure != std::errc() || end != digits.data() + digits.size()) {
    return diagnostics_.error(directive.location, "expected a line number in decimal digits");
  }

  std::string file;
  if (expanded_.size() == 1) {
    file = files_.place_of(directive.location).file;
  } else if (expanded_[1].kind == TokenKind::string && scanner_.text(expanded_[1]).starts_with('"')) {
    literals_.append_string(scanner_.text(expanded_[1]), Encoding::plain, expanded_[1].location, file);
  } else {
    return diagnostics_.error(expanded_[1].location, "expected a file name in double quotes");
  }
  files_.renumber(lexer().location(), line, std::move(file));
}

void Directives::report(const Token& directive, bool is_error) {
  const std::string message = fmt::format("#{} {}", scanner_.text(directive), scanner_.text(line_));
  if (is_error) return diagnostics_.error(directive.location, message);
  diagnostics_.warning(directive.location, message, "cpp");
}

/// The first token of the line, or null after an error.
const Token* Directives::macro_name(const Token& directive, bool is_changed) {
  if (line_.empty() || !is_word(line_.front().kind)) {
    diagnostics_.error(line_.empty() ? directive.location : line_.front().location,
                       fmt::format("#{} needs the name of a macro", scanner_.text(directive)));
    return nullptr;
  }
  if (is_changed && line_.front().name == defined_) {
    diagnostics_.error(line_.front().location, "'defined' cannot be the name of a macro");
    return nullptr;
  }
  return &line_.front();
}

void Directives::expand_line(bool is_condition) {
  expanded_.clear();
  expander_.expand_line(line_, is_condition, expanded_);
}

void Directives::expect_line_end(std::size_t used) {
  if (line_.size() > used && !inputs_.current().origin.is_system) {
    diagnostics_.warning(line_[used].location, "extra tokens at the end of the directive");
  }
}

}  // namespace tessera::c
