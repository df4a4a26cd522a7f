#include "frontend/c/preprocess/expander.hpp"

#include <fmt/core.h>

namespace tessera::c {

Expander::Expander(ExpansionHost& host, MacroTable& macros, Scanner& scanner, Diagnostics& diagnostics,
                   bool is_gnu)
    : host_(host),
      macros_(macros),
      scanner_(scanner),
      diagnostics_(diagnostics),
      is_gnu_(is_gnu),
      defined_(scanner.name("defined")) {}

void Expander::expand_use(Tokens& out) {
  const Location location = out.back().location;
  const Scope scope{.floor = 0, .reaches_source = true};
  const std::size_t before = out.size() - 1;
  work_ = 0;
  replace_last(scope, out);
  rescan(scope, out);

  produced_ += out.size() - before;
  if (produced_ > token_limit) {
    diagnostics_.fatal(location, fmt::format("the macros expand to more than {} tokens", token_limit));
  }
}

void Expander::expand_line(std::span<const Token> tokens, bool is_condition, Tokens& out) {
  const bool was_in_condition = std::exchange(is_in_condition_, is_condition);
  if (contexts_.empty()) work_ = 0;
  expand_alone(tokens, out);
  is_in_condition_ = was_in_condition;
}

/// Expands tokens as if nothing came after them.
void Expander::expand_alone(std::span<const Token> tokens, Tokens& out) {
  if (tokens.empty()) return;
  if (++nesting_ > nesting_limit) {
    diagnostics_.fatal(tokens.front().location,
                       fmt::format("macro calls are nested more than {} deep", nesting_limit));
  }
  const Spacing outer = std::exchange(spacing_, {});
  const Scope scope{.floor = contexts_.size(), .reaches_source = false};
  contexts_.push_back({tokens});
  rescan(scope, out);
  spacing_ = outer;
  --nesting_;
}

/// The next token of the contexts. Only this ends a context, so a macro stays active over its last token.
inline const Token* Expander::peek(Scope scope) {
  if (contexts_.size() == scope.floor) return nullptr;
  const std::span<const Token> rest = contexts_.back().rest;
  if (!rest.empty() && rest.front().kind != TokenKind::placemarker) return rest.data();
  return leave_finished_contexts(scope);
}

const Token* Expander::leave_finished_contexts(Scope scope) {
  while (contexts_.size() > scope.floor) {
    Context& context = contexts_.back();
    for (; !context.rest.empty(); context.rest = context.rest.subspan(1)) {
      const Token& token = context.rest.front();
      if (token.kind != TokenKind::placemarker) return &token;
      spacing_.follows_space |= token.follows_space;
      spacing_.starts_line |= token.starts_line;
    }
    if (context.macro) context.macro->is_active = false;
    give_back(context.storage);
    contexts_.pop_back();
  }
  return nullptr;
}

/// Fills a new token, which stays of kind `end` if the scope has no more.
inline void Expander::take(Scope scope, Token& token) {
  if (const Token* next = peek(scope)) {
    token = *next;
    contexts_.back().rest = contexts_.back().rest.subspan(1);
    if (const Macro* macro = macros_.find(next->name); macro && macro->is_active) token.is_painted = true;
  } else if (scope.reaches_source) {
    token = host_.next_token();
  }
  inherit_spacing(token);
}

Token Expander::take(Scope scope) {
  Token token;
  take(scope, token);
  return token;
}

void Expander::rescan(Scope scope, Tokens& out) {
  while (peek(scope)) {
    take(scope, out.emplace_back());
    if (is_in_condition_ && out.back().name == defined_) {
      out.back() = read_defined(out.back(), scope);
    } else if (macros_.find(out.back().name)) {
      replace_last(scope, out);
    }
  }
}

void Expander::replace_last(Scope scope, Tokens& out) {
  const Token use = out.back();
  out.pop_back();
  if (!try_replace(use, scope)) out.push_back(use);
}

Token Expander::read_defined(const Token& defined, Scope scope) {
  Token operand = take(scope);
  const bool has_parens = operand.kind == TokenKind::l_paren;
  if (has_parens) operand = take(scope);
  if (!is_word(operand.kind)) {
    diagnostics_.error(defined.location, "'defined' needs the name of a macro");
  } else if (has_parens && take(scope).kind != TokenKind::r_paren) {
    diagnostics_.error(operand.location, "expected ')' after the operand of 'defined'");
  }
  return scanner_.number(macros_.find(operand.name) != nullptr, defined.location);
}

/// If `use` is the use of a macro, this reads its arguments and starts a context with its replacement.
bool Expander::try_replace(const Token& use, Scope scope) {
  Macro* const macro = use.is_painted ? nullptr : macros_.find(use.name);
  if (!macro) return false;
  // A pragma takes effect where it ends up, not while an argument is being expanded.
  if (macro->builtin == Builtin::pragma && !scope.reaches_source) return false;
  if (macro->is_function_like) {
    const Token* next = peek(scope);
    if (next ? next->kind != TokenKind::l_paren : !scope.reaches_source || !host_.is_at_open_paren()) {
      return false;
    }
  }

  Call call{*macro, use};
  if (!macro->is_function_like || (read_arguments(call, scope) && check_argument_count(call))) replace(call);
  give_back(call.written);
  give_back(call.expanded);
  return true;
}

void Expander::replace(Call& call) {
  Tokens replacement = borrow();
  if (call.macro.builtin == Builtin::none) {
    substitute(call.macro.body, call, replacement);
  } else if (const auto value = host_.evaluate(call.macro.builtin, call.use, call.written)) {
    replacement.push_back(*value);
  }
  if (replacement.empty()) replacement.push_back({.kind = TokenKind::placemarker});
  replacement.front().follows_space = call.use.follows_space;
  replacement.front().starts_line = call.use.starts_line;

  call.macro.is_active = true;
  const std::span<const Token> tokens = replacement;
  contexts_.push_back({tokens, &call.macro, std::move(replacement)});
}

bool Expander::read_arguments(Call& call, Scope scope) {
  take(scope);
  call.written = borrow();
  call.expanded = borrow();
  const std::size_t last_separated = call.macro.is_variadic ? call.macro.parameters.size() - 1 : SIZE_MAX;
  std::uint32_t first = 0;
  std::size_t depth = 0;
  while (true) {
    Token& token = call.written.emplace_back();
    take(scope, token);
    if (token.kind == TokenKind::end) break;
    token.starts_line = false;
    const bool closes = token.kind == TokenKind::r_paren;
    const bool separates = token.kind == TokenKind::comma && call.arguments.size() < last_separated;
    if (depth > 0 || !(closes || separates)) {
      depth += (token.kind == TokenKind::l_paren) - closes;
      continue;
    }
    call.written.pop_back();
    const std::uint32_t end = call.written.size();
    call.arguments.push_back({std::exchange(first, end), end});
    if (closes) {
      charge(end, call.use);
      return true;
    }
  }
  diagnostics_.error(call.use.location, fmt::format("the arguments of macro '{}' are not closed by ')'",
                                                    scanner_.text(call.use)));
  return false;
}

bool Expander::check_argument_count(Call& call) {
  const std::size_t wanted = call.macro.parameters.size();
  const std::size_t given = call.arguments.size();
  const bool has_empty_parens = given == 1 && call.written.empty();
  if (call.macro.is_variadic && given + 1 == wanted) {
    call.arguments.push_back({0, 0});
    call.omits_variadic = true;
    return true;
  }
  call.omits_variadic = has_empty_parens && is_gnu_;
  if (given == wanted || (wanted == 0 && has_empty_parens)) return true;

  const std::size_t least = wanted - call.macro.is_variadic;
  diagnostics_.error(
      call.use.location,
      fmt::format("macro '{}' takes {}{} argument{}, but is given {}", scanner_.text(call.use),
                  call.macro.is_variadic ? "at least " : "", least, least == 1 ? "" : "s", given));
  return false;
}

void Expander::charge(std::size_t tokens, const Token& use) {
  work_ += tokens;
  if (work_ > token_limit) {
    diagnostics_.fatal(use.location,
                       fmt::format("the expansion of this macro takes more than {} tokens", token_limit));
  }
}

Tokens Expander::borrow() {
  if (spare_buffers_.empty()) return {};
  Tokens buffer = std::move(spare_buffers_.back());
  spare_buffers_.pop_back();
  return buffer;
}

void Expander::give_back(Tokens& tokens) {
  tokens.clear();
  if (tokens.capacity() > 0) spare_buffers_.push_back(std::move(tokens));
}

}  // namespace tessera::c
