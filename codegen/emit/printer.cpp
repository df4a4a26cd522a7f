#include "codegen/emit/printer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool continues_name(char c) {
  return starts_name(c) || (c >= '0' && c <= '9') || c == '.';
}

/// The assembler gives these a meaning even between quotes.
bool is_unquotable(char c) {
  return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\' || c == '@';
}

}  // namespace

void Printer::print(const MachineFunction& function, const Instruction& instruction, std::int64_t distance) {
  distance_ = distance;
  function_ = &function;
  start_reading(function, instruction);
  target().print(*this, instruction.form);
}

std::string Printer::name_of(ir::SymbolId symbol) const {
  const std::string_view prefix = target().spelling.private_prefix;
  const std::string& name = module_.symbols[symbol].name;
  if (name.empty()) return fmt::format("{}S{}", prefix, index(symbol));
  if (name.starts_with(prefix) || name[0] == '.' || name[0] == '%' ||
      std::ranges::any_of(name, is_unquotable)) {
    throw InputError(fmt::format("the name '{}' cannot be written in assembly", name));
  }
  return starts_name(name[0]) && std::ranges::all_of(name, continues_name) ? name : '"' + name + '"';
}

std::string Printer::name_of(const MachineFunction& function, Label label) const {
  return fmt::format("{}B{}_{}", target().spelling.private_prefix, index(function.symbol), index(label));
}

std::string Printer::address_of(ir::SymbolId symbol, std::int64_t offset) const {
  return offset == 0 ? name_of(symbol) : fmt::format("{}{:+}", name_of(symbol), offset);
}

void Printer::line(std::string_view text) {
  out_ += '\t';
  out_ += text;
  out_ += '\n';
}

std::string Printer::spell(std::int64_t number) {
  return std::to_string(number);
}

std::string Printer::spell(Register reg) const {
  const RegisterInfo& info = target().registers[reg.id];
  const auto view = std::ranges::find(info.views, reg.size, &RegisterView::size);
  return join({target().spelling.register_prefix, view == info.views.end() ? info.name : view->name});
}

std::string text(const char* characters) {
  return characters;
}

std::string join(std::initializer_list<std::string_view> pieces) {
  std::string joined;
  for (const std::string_view piece : pieces) joined += piece;
  return joined;
}

}  // namespace tessera::codegen
