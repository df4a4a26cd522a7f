#include "frontend/pascal/pascal.hpp"

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

struct Syntax {
  explicit Syntax(const Unit& unit) {
    const PhaseTimer timer(unit.options.time_report, "parse");
    tokens = tokenize(unit.source, unit.options.is_strict, names, unit.diagnostics);
    root = parse(tokens, names, arena, unit.diagnostics);
  }

  Interner names;
  std::vector<Token> tokens;
  std::pmr::monotonic_buffer_resource arena;
  Node root{};
};

}  // namespace

std::string token_listing(const Unit& unit) {
  Interner names;
  std::string text;
  for (const Token& token : tokenize(unit.source, unit.options.is_strict, names, unit.diagnostics)) {
    if (token.kind == TokenKind::end_of_file) break;
    const std::string_view kind = token.kind < TokenKind::identifier    ? "keyword"
                                  : token.kind > TokenKind::end_of_file ? "symbol"
                                                                        : spelling(token.kind);
    text += fmt::format("{}\t{}\t{}\n", token.line, kind, token.text);
  }
  return text;
}

std::string tree_listing(const Unit& unit) {
  return tree_listing(Syntax(unit).root);
}

ir::Module translate(const Unit& unit) {
  Syntax syntax(unit);
  const PhaseTimer timer(unit.options.time_report, "check and lower");
  ir::Module module{unit.layout};
  if (unit.options.records_positions) module.source_files.push_back(unit.source.name);
  try {
    Translation translation(module, unit.options, syntax.names, unit.diagnostics);
    translate_program(translation, syntax.root, unit.source.name);
  } catch (const Mistake& mistake) {
    unit.diagnostics.error(mistake.location, mistake.message);
  }
  unit.diagnostics.stop_on_errors();
  return module;
}

}  // namespace tessera::pascal
