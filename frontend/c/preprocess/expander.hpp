#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "frontend/c/preprocess/macros.hpp"

namespace tessera::c {

using Tokens = std::vector<Token>;

/// What the expander needs from the rest of the preprocessor.
class ExpansionHost {
 public:
  /// Whether the next token of the source is `(`.
  virtual bool is_at_open_paren() = 0;
  /// The next token of the source, of kind `end` at the end of its file.
  virtual Token next_token() = 0;
  /// What a built-in macro is replaced with.
  virtual std::optional<Token> evaluate(Builtin builtin, const Token& use,
                                        std::span<const Token> argument) = 0;

 protected:
  ~ExpansionHost() = default;
};

/// Replaces macros and rescans the result. The replacements under way form a stack; while one is on it, its
/// macro is active, and a token that names an active macro is painted so that it never expands.
class Expander {
 public:
  /// How deep macro calls may nest in each other's arguments.
  static constexpr unsigned nesting_limit = 1000;
  /// How many tokens one use of a macro may go through, and how many all uses may leave behind.
  static constexpr std::size_t token_limit = std::size_t{1} << 24;

  Expander(ExpansionHost& host, MacroTable& macros, Scanner& scanner, Diagnostics& diagnostics, bool is_gnu);

  /// Replaces the last of `tokens`, which has just come from the source, if it is the use of a macro.
  void expand_last(Tokens& tokens) {
    inherit_spacing(tokens.back());
    if (macros_.find(tokens.back().name)) expand_use(tokens);
  }

  /// Appends the expansion of a directive's operands. In a condition, `defined X` becomes 0 or 1.
  void expand_line(std::span<const Token> tokens, bool is_condition, Tokens& out);

 private:
  struct Context {
    std::span<const Token> rest;
    Macro* macro = nullptr;
    Tokens storage{};
  };

  /// The contexts that a scan may read.
  struct Scope {
    std::size_t floor;
    bool reaches_source;
  };

  /// The spacing of what expanded to nothing, which passes to the next token.
  struct Spacing {
    bool follows_space = false;
    bool starts_line = false;
  };

  struct Argument {
    std::uint32_t first;  ///< In `Call::written`.
    std::uint32_t end;
    bool is_expanded = false;
    std::uint32_t expanded_first = 0;  ///< In `Call::expanded`.
    std::uint32_t expanded_end = 0;
  };

  struct Call {
    Macro& macro;
    Token use;
    Tokens written{};
    Tokens expanded{};
    boost::container::small_vector<Argument, 8> arguments{};
    bool omits_variadic = false;

    std::span<const Token> as_written(std::size_t position) const {
      const Argument& argument = arguments[position];
      return std::span(written).subspan(argument.first, argument.end - argument.first);
    }
  };

  void inherit_spacing(Token& token) {
    if (!spacing_.follows_space && !spacing_.starts_line) return;
    token.follows_space |= spacing_.follows_space;
    token.starts_line |= spacing_.starts_line;
    spacing_ = {};
  }

  // Rescanning, in expander.cpp
  void expand_use(Tokens& out);
  void expand_alone(std::span<const Token> tokens, Tokens& out);
  void rescan(Scope scope, Tokens& out);
  const Token* peek(Scope scope);
  const Token* leave_finished_contexts(Scope scope);
  void take(Scope scope, Token& token);
  Token take(Scope scope);
  void replace_last(Scope scope, Tokens& out);
  Token read_defined(const Token& defined, Scope scope);
  bool try_replace(const Token& use, Scope scope);
  void replace(Call& call);
  bool read_arguments(Call& call, Scope scope);
  bool check_argument_count(Call& call);
  void charge(std::size_t tokens, const Token& use);
  Tokens borrow();
  void give_back(Tokens& tokens);

  // Substitution, in substitution.cpp
  void substitute(std::span<const Piece> pieces, Call& call, Tokens& out);
  void append_operand(std::span<const Piece> pieces, bool is_pasted, Call& call, Tokens& out);
  std::span<const Token> expanded_argument(Call& call, std::size_t position);
  Token stringify(std::span<const Token> tokens, const Token& use);
  void paste(Tokens& tokens, std::size_t right, const Token& use);

  ExpansionHost& host_;
  MacroTable& macros_;
  Scanner& scanner_;
  Diagnostics& diagnostics_;
  bool is_gnu_;
  Name defined_;

  std::vector<Context> contexts_;
  std::vector<Tokens> spare_buffers_;
  Spacing spacing_;
  bool is_in_condition_ = false;
  unsigned nesting_ = 0;
  std::size_t work_ = 0;      ///< For the current use.
  std::size_t produced_ = 0;  ///< By all uses.
};

}  // namespace tessera::c
