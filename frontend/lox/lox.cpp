#include "frontend/lox/lox.hpp"

#include <fmt/core.h>

#include <array>

#include "frontend/lox/translate/translation.hpp"
#include "support/errors.hpp"

namespace tessera::lox {
namespace {

void add_line(const Node& node, std::size_t depth, std::string& text) {
  static constexpr auto kind_names = std::to_array<std::string_view>({
#define NODE(kind) #kind,
#include "frontend/lox/syntax/nodes.def"
#undef NODE
  });
  const Token* const shown = node.is(Kind::property) || node.is(Kind::inherited) ? node.last
                             : node.kind <= Kind::function                       ? node.first
                                                                                 : nullptr;
  text += fmt::format("{:{}}{}{}{}\n", "", 2 * depth, kind_names[static_cast<std::size_t>(node.kind)],
                      shown ? " " : "", shown ? shown->text : "");
}

/// The operations of a chain stand below each other, from the last to the first, and then their operands.
void list(const Node& node, std::size_t depth, std::string& text) {
  std::vector<const Node*> later_operands;
  const Node* first = &node;
  for (; first->is_operation() && (*first)[0].is_operation(); first = first->children[0]) {
    add_line(*first, depth, text);
    later_operands.push_back(first->children[1]);
  }
  add_line(*first, depth, text);
  for (const Node* child : first->children) list(*child, depth + 1, text);
  for (; !later_operands.empty(); later_operands.pop_back()) list(*later_operands.back(), depth + 1, text);
}

}  // namespace

std::string token_listing(const SourceFile& source) {
  Interner names;
  std::string text;
  for (const Token& token : tokenize(source.text, names)) {
    if (token.fault_line != 0) throw Rejected(token.fault_message());
    if (token.kind != TokenKind::end_of_file) text += fmt::format("{}\t{}\n", token.line, token.text);
  }
  return text;
}

std::string tree_listing(const SourceFile& source) {
  Program program;
  parse(source.text, program);
  std::string text;
  list(*program.functions.front().body, 0, text);
  return text;
}

ir::Module translate(const SourceFile& source, const ir::DataLayout& layout, bool records_positions,
                     TimeReport* time_report) {
  if (layout.pointer != ir::Type::i64) throw InputError("Lox needs a target whose pointers have 64 bits");
  Program program;
  {
    const PhaseTimer timer(time_report, "parse");
    parse(source.text, program);
  }
  const PhaseTimer timer(time_report, "check and lower");
  infer(program);
  ir::Module module{layout};
  if (records_positions) module.source_files.push_back(source.name);
  Image image(module, program);
  for (const Function& function : program.functions) Translation(image, function).run();
  image.finish();
  return module;
}

}  // namespace tessera::lox
