#pragma once

#include <array>

#include "frontend/c/preprocess/expander.hpp"
#include "frontend/c/preprocess/inputs.hpp"
#include "frontend/c/preprocess/literals.hpp"
#include "frontend/c/preprocess/pragmas.hpp"

namespace tessera::c {

/// Reads and carries out the lines that start with `#`.
class Directives {
 public:
  Directives(Inputs& inputs, MacroTable& macros, Expander& expander, Pragmas& pragmas, Scanner& scanner,
             const LiteralReader& literals, const Workspace& workspace);

  /// Runs the directive whose `#` has just been read, and passes over the groups that it rules out.
  void run(Location hash);

 private:
  enum class Kind : std::uint8_t;
  static constexpr unsigned kind_count = 18;

  Kind kind_of(const Token& name) const;

  // Conditionals. Each returns whether the lines after it are to be read.
  bool open_conditional(Kind kind, Location hash, const Token& name);
  bool continue_conditional(Kind kind, const Token& name);
  bool test(Kind kind, const Token& name);
  void skip_groups();

  void define(const Token& directive);
  void undefine(const Token& directive);
  void include(bool is_next);
  void renumber(const Token& directive, bool is_line_marker);
  void report(const Token& directive, bool is_error);

  const Token* macro_name(const Token& directive, bool is_changed);
  void expand_line(bool is_condition);
  void expect_line_end(std::size_t used);
  Lexer& lexer() { return inputs_.current().lexer; }

  Inputs& inputs_;
  MacroTable& macros_;
  Expander& expander_;
  Pragmas& pragmas_;
  Scanner& scanner_;
  const LiteralReader& literals_;
  SourceFiles& files_;
  Diagnostics& diagnostics_;
  std::array<Name, kind_count> names_;
  Name defined_;
  Tokens line_;      ///< What follows the directive's name.
  Tokens expanded_;  ///< The same with its macros replaced.
};

}  // namespace tessera::c
