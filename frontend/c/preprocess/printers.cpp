#include <fmt/core.h>

#include <iterator>

#include "frontend/c/preprocess/preprocessor.hpp"
#include "frontend/c/preprocess/scanner.hpp"

namespace tessera::c {
namespace {

class TextPrinter {
 public:
  TextPrinter(const Workspace& workspace, bool with_line_markers, std::size_t token_count)
      : workspace_(workspace), with_line_markers_(with_line_markers) {
    text_.reserve(8 * token_count);
  }

  void print(const Token& token) {
    const std::string_view spelling = workspace_.names.text(token.name);
    if (token.starts_line || index(token.location) > source_line_end_) {
      move_to(token);
    } else if (token.follows_space || might_merge(previous_kind_, previous_, spelling)) {
      text_ += ' ';
    }
    text_ += spelling;
    previous_kind_ = token.kind;
    previous_ = spelling;
  }

  void print(const Pragma& pragma) {
    end_line();
    text_.append("#pragma ").append(pragma.text);
    end_line();
    source_line_end_ = 0;
  }

  std::string take_text() {
    end_line();
    return std::move(text_);
  }

 private:
  void move_to(const Token& token) {
    constexpr std::uint32_t most_blank_lines = 8;
    const Place place = workspace_.files.place_of(token.location);
    end_line();
    if (with_line_markers_ && (place.line - line_ > most_blank_lines || place.file != file_)) {
      fmt::format_to(std::back_inserter(text_), "# {} {}\n", place.line, quoted(place.file));
    } else if (with_line_markers_) {
      text_.append(place.line - line_, '\n');
    }
    file_ = place.file;
    line_ = place.line;
    source_line_end_ = index(token.location) - (place.column - 1) + place.line_text.size();

    // A `#` in the first column would pass for a directive.
    const std::size_t indent = place.line_text.find_first_not_of(" \t");
    text_.append(token.kind == TokenKind::hash ? 1 : std::min<std::size_t>(indent, place.column - 1), ' ');
  }

  void end_line() {
    if (text_.empty() || text_.back() == '\n') return;
    text_ += '\n';
    ++line_;
  }

  const Workspace& workspace_;
  bool with_line_markers_;
  std::string text_;
  std::string_view file_;  ///< What a reader of the text takes the current line to come from.
  std::uint32_t line_ = 0;
  std::uint32_t source_line_end_ = 0;
  TokenKind previous_kind_ = TokenKind::end;
  std::string_view previous_;
};

std::string_view class_of(TokenKind kind) {
  if (is_keyword(kind)) return "keyword";
  if (is_punctuator(kind)) return "punctuator";
  return spelling(kind).substr(0, spelling(kind).find(' '));
}

}  // namespace

std::string preprocessed_text(const Preprocessed& unit, const Workspace& workspace, bool with_line_markers) {
  TextPrinter printer(workspace, with_line_markers, unit.tokens.size());
  auto pragma = unit.pragmas.begin();
  for (std::size_t at = 0; at < unit.tokens.size(); ++at) {
    for (; pragma != unit.pragmas.end() && pragma->next_token == at; ++pragma) printer.print(*pragma);
    if (unit.tokens[at].kind != TokenKind::end) printer.print(unit.tokens[at]);
  }
  return printer.take_text();
}

std::string token_listing(const Preprocessed& unit, const Workspace& workspace) {
  std::string text;
  for (const Token& token : unit.tokens) {
    if (token.kind == TokenKind::end) break;
    const Place place = workspace.files.place_of(token.location);
    fmt::format_to(std::back_inserter(text), "{}:{}:{}\t{}\t{}\n", place.file, place.line, place.column,
                   class_of(token.kind), workspace.names.text(token.name));
  }
  return text;
}

}  // namespace tessera::c
