#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "frontend/c/preprocess/logical_lines.hpp"
#include "frontend/c/preprocess/scanner.hpp"
#include "support/diagnostics.hpp"

namespace tessera::c {

/// Translation phase 3: the preprocessing tokens of one file.
class Lexer {
 public:
  Lexer(const SourceFile& file, bool has_trigraphs, Scanner& scanner, Diagnostics& diagnostics);

  /// Fills a new token, which stays of kind `end` at the end of the file. Tokens are built in their final
  /// place, because copying one whose fields were just written stalls the processor.
  void next(Token& token);
  /// Of kind `end` at the end of the line, which it does not pass.
  Token next_in_line();
  /// Replaces the contents of `tokens` with the rest of the line.
  void read_line(std::vector<Token>& tokens);
  Location next_location_in_line();
  /// Takes `<name>` or `"name"`, in which no character is special, if one comes next on this line.
  std::optional<std::string> take_header_name();

  /// The first character of the next token, or 0 at the end of the file.
  char peek();
  /// Where the lexer stands: after `peek`, at the next token; after `read_line`, at the line's end.
  Location location() const { return lines_.location_of(cursor_); }

  /// Skips the rest of this line and every line that is no directive, and takes the next one's `#`. Returns
  /// false at the end of the file.
  bool skip_to_directive();

 private:
  void skip_blanks(bool crosses_lines);
  void skip_block_comment();
  void skip_rest_of_line();
  void pass_newline();
  void enter_next_stretch();
  const char* line_end() const;
  void take_token(Token& token);
  void next_in_line(Token& token);

  LogicalLines lines_;
  Scanner& scanner_;
  Diagnostics& diagnostics_;
  const char* cursor_ = nullptr;
  const char* end_ = nullptr;  ///< Of the stretch. The cursor rests there only at the end of the file.
  bool follows_space_ = false;
  bool starts_line_ = true;
};

}  // namespace tessera::c
