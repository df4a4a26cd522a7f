#include "frontend/c/preprocess/preprocessor.hpp"

#include <fmt/core.h>

#include "frontend/c/preprocess/builtins.hpp"
#include "frontend/c/preprocess/directives.hpp"
#include "frontend/c/preprocess/predefined.hpp"

namespace tessera::c {
namespace {

/// Joins the parts: takes tokens from the files, and hands each to the directives or to the expander.
class Preprocessor final : private ExpansionHost {
 public:
  Preprocessor(const PreprocessOptions& options, const ir::TargetInfo& target, const Workspace& workspace)
      : options_(options),
        target_(target),
        workspace_(workspace),
        scanner_(workspace.names, options.standard),
        literals_(target.layout, workspace.diagnostics),
        macros_(scanner_, workspace.diagnostics),
        inputs_(options, target, scanner_, macros_, workspace),
        expander_(*this, macros_, scanner_, workspace.diagnostics, options.standard.is_gnu),
        pragmas_(inputs_, macros_, scanner_, literals_, workspace.diagnostics, output_),
        directives_(inputs_, macros_, expander_, pragmas_, scanner_, literals_, workspace),
        builtins_(options, inputs_, expander_, pragmas_, scanner_, workspace) {}

  Preprocessed run(const SourceFile& source) {
    // Enough for most programs and their headers; the pages that stay unused cost nothing.
    output_.tokens.reserve(40'000 + source.text.size() / 8);
    inputs_.open(source, /*is_system=*/false);
    if (!options_.is_preprocessed) open_preamble();

    do {
      read_to_end_of_file();
    } while (inputs_.close());
    output_.tokens.push_back(next_token());
    workspace_.diagnostics.stop_on_errors();
    return std::move(output_);
  }

 private:
  void open_preamble() {
    SourceFiles& files = workspace_.files;
    Builtins::define_all(macros_);
    inputs_.open(files.add("<command line>", command_line_directives(options_)), /*is_system=*/false);
    inputs_.open(files.add("<built-in>", predefined_macros(options_.standard, target_)), /*is_system=*/true);
  }

  static bool starts_directive(const Token& token) {
    return token.kind == TokenKind::hash && token.starts_line;
  }

  void read_to_end_of_file() {
    Tokens& tokens = output_.tokens;
    while (true) {
      inputs_.current().lexer.next(tokens.emplace_back());
      if (tokens.back().kind == TokenKind::end) return tokens.pop_back();
      if (starts_directive(tokens.back())) {
        const Location hash = tokens.back().location;
        tokens.pop_back();
        directives_.run(hash);
      } else if (!options_.is_preprocessed) {
        expander_.expand_last(tokens);
      }
    }
  }

  bool is_at_open_paren() override { return inputs_.current().lexer.peek() == '('; }

  Token next_token() override {
    while (true) {
      Token token;
      inputs_.current().lexer.next(token);
      if (!starts_directive(token)) return token;
      directives_.run(token.location);
    }
  }

  std::optional<Token> evaluate(Builtin builtin, const Token& use, std::span<const Token> argument) override {
    return builtins_.evaluate(builtin, use, argument);
  }

  const PreprocessOptions& options_;
  const ir::TargetInfo& target_;
  const Workspace& workspace_;
  Preprocessed output_;
  Scanner scanner_;
  LiteralReader literals_;
  MacroTable macros_;
  Inputs inputs_;
  Expander expander_;
  Pragmas pragmas_;
  Directives directives_;
  Builtins builtins_;
};

std::string complaint_about(const Token& stray, const Interner& names) {
  const std::string_view text = names.text(stray.name);
  if (const std::size_t quote = text.find_first_of("\"'"); quote != text.npos) {
    return fmt::format("missing terminating {} character", text[quote]);
  }
  const auto byte = static_cast<unsigned char>(text.front());
  const bool is_printable = text.size() > 1 || (byte > ' ' && byte < 0x7F);
  return is_printable ? fmt::format("stray '{}' in the program", text)
                      : fmt::format("stray byte {:#04x} in the program", byte);
}

}  // namespace

Preprocessed preprocess(const SourceFile& source, const PreprocessOptions& options,
                        const ir::TargetInfo& target, const Workspace& workspace) {
  return Preprocessor(options, target, workspace).run(source);
}

void reject_strays(const Preprocessed& unit, const Workspace& workspace) {
  for (const Token& token : unit.tokens) {
    if (token.kind != TokenKind::stray) continue;
    workspace.diagnostics.error(token.location, complaint_about(token, workspace.names));
  }
  workspace.diagnostics.stop_on_errors();
}

}  // namespace tessera::c
