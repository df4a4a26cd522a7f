#include "frontend/c/preprocess/macros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace tessera::c {

/// Fills the table's `parameters_` and `body_`. Its functions return false after reporting a mistake.
class MacroTable::DefinitionReader {
 public:
  DefinitionReader(MacroTable& table, Macro& macro, std::span<const Token> tokens)
      : table_(table), macro_(macro), parameters_(table.parameters_), body_(table.body_), rest_(tokens) {}

  bool read() {
    parameters_.clear();
    body_.clear();
    macro_.is_function_like = !rest_.empty() && !rest_.front().follows_space && accept(TokenKind::l_paren);
    if (macro_.is_function_like && !read_parameters()) return false;
    if (!read_pieces(/*may_have_optional=*/macro_.is_variadic)) return false;
    if (!body_.empty()) body_.front().token.follows_space = false;
    return true;
  }

 private:
  bool read_parameters() {
    if (accept(TokenKind::r_paren)) return true;
    do {
      if (accept(TokenKind::ellipsis)) {
        parameters_.push_back(table_.va_args_);
        macro_.is_variadic = true;
      } else if (!read_parameter_name()) {
        return false;
      }
    } while (!macro_.is_variadic && accept(TokenKind::comma));
    if (accept(TokenKind::r_paren)) return true;
    return fail(macro_.is_variadic ? "expected ')' after '...'"
                                   : "expected ',' or ')' in the macro's parameters");
  }

  bool read_parameter_name() {
    if (rest_.empty() || !is_word(rest_.front().kind)) return fail("expected the name of a macro parameter");
    if (position_of(rest_.front()) < parameters_.size()) {
      return fail(fmt::format("duplicate macro parameter '{}'", table_.scanner_.text(rest_.front())));
    }
    parameters_.push_back(take().name);
    macro_.is_variadic = accept(TokenKind::ellipsis);
    return true;
  }

  bool read_pieces(bool may_have_optional) {
    constexpr std::string_view misplaced = "'##' cannot stand at either end of a macro's body";
    if (!rest_.empty() && rest_.front().kind == TokenKind::hash_hash) return fail(misplaced);
    while (!rest_.empty()) {
      const std::size_t at = body_.size();
      if (!read_piece(may_have_optional)) return false;
      while (accept(TokenKind::hash_hash)) body_[at].pastes_next = true;
      if (body_[at].pastes_next && rest_.empty()) return fail(misplaced);
    }
    return true;
  }

  bool read_piece(bool may_have_optional) {
    Piece piece{take()};
    if (piece.token.kind == TokenKind::hash && macro_.is_function_like && !rest_.empty()) {
      const bool follows_space = piece.token.follows_space;
      piece = {.token = take(), .is_stringified = true};
      piece.token.follows_space = follows_space;
    }
    if (piece.token.name == table_.va_opt_ && macro_.is_variadic) {
      return may_have_optional ? read_optional(piece) : fail("'__VA_OPT__' cannot be nested");
    }

    if (const std::size_t position = position_of(piece.token); position < parameters_.size()) {
      piece.role = Piece::Role::parameter;
      piece.operand = position;
    } else if (piece.is_stringified || (piece.token.kind == TokenKind::hash && macro_.is_function_like)) {
      return fail("'#' is not followed by a macro parameter");
    }
    body_.push_back(piece);
    return true;
  }

  bool read_optional(Piece piece) {
    if (!accept(TokenKind::l_paren)) return fail("expected '(' after '__VA_OPT__'");
    int depth = 1;
    const auto closing = std::find_if(rest_.begin(), rest_.end(), [&](const Token& token) {
      depth += (token.kind == TokenKind::l_paren) - (token.kind == TokenKind::r_paren);
      return depth == 0;
    });
    if (closing == rest_.end()) return fail("unterminated '__VA_OPT__'");

    const std::size_t at = body_.size();
    piece.role = Piece::Role::optional;
    body_.push_back(piece);
    const std::span<const Token> after(closing + 1, rest_.end());
    rest_ = {rest_.begin(), closing};
    if (!read_pieces(/*may_have_optional=*/false)) return false;
    body_[at].operand = body_.size() - at - 1;
    rest_ = after;
    return true;
  }

  std::size_t position_of(const Token& token) const {
    return std::find(parameters_.begin(), parameters_.end(), token.name) - parameters_.begin();
  }

  const Token& take() {
    const Token& token = rest_.front();
    rest_ = rest_.subspan(1);
    last_location_ = token.location;
    return token;
  }

  bool accept(TokenKind kind) {
    if (rest_.empty() || rest_.front().kind != kind) return false;
    take();
    return true;
  }

  bool fail(std::string_view message) {
    table_.diagnostics_.error(rest_.empty() ? last_location_ : rest_.front().location, message);
    return false;
  }

  MacroTable& table_;
  Macro& macro_;
  std::vector<Name>& parameters_;
  std::vector<Piece>& body_;
  std::span<const Token> rest_;
  Location last_location_ = Location::none;
};

MacroTable::MacroTable(Scanner& scanner, Diagnostics& diagnostics)
    : scanner_(scanner),
      diagnostics_(diagnostics),
      va_args_(scanner.name("__VA_ARGS__")),
      va_opt_(scanner.name("__VA_OPT__")) {}

template <class T>
std::span<T> MacroTable::keep(std::span<const T> elements) {
  T* const copy = static_cast<T*>(storage_.allocate(elements.size_bytes(), alignof(T)));
  std::uninitialized_copy(elements.begin(), elements.end(), copy);
  return {copy, elements.size()};
}

void MacroTable::bind(Name name, Macro* macro) {
  if (index(name) >= macros_.size()) macros_.resize(index(name) + 1);
  macros_[name] = macro;
}

void MacroTable::add_builtin(std::string_view name, Builtin builtin, bool takes_argument) {
  const Macro macro{.builtin = builtin,
                    .is_function_like = takes_argument,
                    .is_variadic = takes_argument,
                    .parameters = {&va_args_, takes_argument ? 1U : 0U}};
  bind(scanner_.name(name), keep<Macro>({&macro, 1}).data());
}

Macro* MacroTable::parse(const Token& name, std::span<const Token> definition) {
  Macro macro{.location = name.location};
  if (!DefinitionReader(*this, macro, definition).read()) return nullptr;
  macro.parameters = keep<Name>(parameters_);
  macro.body = keep<Piece>(body_);
  return keep<Macro>({&macro, 1}).data();
}

bool are_identical(const Macro& a, const Macro& b) {
  const auto same_piece = [](const Piece& x, const Piece& y) {
    return x.token.name == y.token.name && x.token.follows_space == y.token.follows_space &&
           x.is_stringified == y.is_stringified && x.pastes_next == y.pastes_next && x.operand == y.operand;
  };
  return a.builtin == b.builtin && a.is_function_like == b.is_function_like &&
         a.is_variadic == b.is_variadic &&
         std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end()) &&
         std::equal(a.body.begin(), a.body.end(), b.body.begin(), b.body.end(), same_piece);
}

}  // namespace tessera::c
