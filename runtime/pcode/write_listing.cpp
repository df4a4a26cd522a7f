#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "runtime/pcode/listing.hpp"

namespace tessera::pcode {
namespace {

std::string name_of(SymbolId symbol, const Unit& unit) {
  const std::string& name = unit.symbols[symbol].name;
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  const bool needs_quotes =
      std::isdigit(static_cast<unsigned char>(name[0])) != 0 || !std::ranges::all_of(name, is_plain);
  return needs_quotes ? '"' + name + '"' : name;
}

std::string offset_text(std::int64_t offset) {
  return offset == 0 ? "" : fmt::format("{:+}", offset);
}

std::string operand_text(const Operand& operand, const Unit& unit) {
  const Mode base = base_of(operand.mode);
  std::string text = "^";
  if (base == Mode::constant) text = std::to_string(operand.number);
  if (base == Mode::local || base == Mode::via_local) text = fmt::format("${}", operand.local);
  if (operand.symbol != SymbolId::none) text = name_of(operand.symbol, unit);
  if (base != Mode::constant || operand.symbol != SymbolId::none) text += offset_text(operand.number);
  if (is_indexed(operand.mode)) text += fmt::format("+^*{}", operand.scale);
  return base == Mode::via_local || base == Mode::via_stack || base == Mode::via_symbol ? '[' + text + ']'
                                                                                        : text;
}

void write_bytes(const ir::Data& data, std::uint64_t first, std::uint64_t end, std::string& out) {
  constexpr std::uint64_t row_size = 24;
  const auto* bytes = reinterpret_cast<const unsigned char*>(data.bytes.data());
  const std::uint64_t known_end = std::min(end, data.bytes.size());
  while (first < known_end) {
    const std::uint64_t row_end = std::min(first + row_size, known_end);
    out += fmt::format("\t.bytes {}\n", fmt::join(bytes + first, bytes + row_end, ","));
    first = row_end;
  }
  if (first < end) out += fmt::format("\t.zeros {}\n", end - first);
}

void write_data(const ir::Data& data, const Unit& unit, std::string& out) {
  if (data.alignment > 1) out += fmt::format("\t.align {}\n", data.alignment);
  out += name_of(data.symbol, unit) + ":\n";
  std::uint64_t written = 0;
  for (const ir::DataAddress& address : data.addresses) {
    write_bytes(data, written, address.offset, out);
    out += fmt::format("\t.address {}{}\n", name_of(address.symbol, unit), offset_text(address.addend));
    written = address.offset + sizeof(ir::Address);
  }
  write_bytes(data, written, data.size, out);
}

void write_unit(const Unit& unit, std::string& out) {
  out += fmt::format("\t.pcode {}\n", format_version);
  for (std::uint32_t number = 0; number < unit.symbols.size(); ++number) {
    const ir::Linkage linkage = unit.symbols[SymbolId{number}].linkage;
    if (linkage == ir::Linkage::internal) continue;
    out += fmt::format("\t.{} {}\n", linkage == ir::Linkage::weak ? "weak" : "export",
                       name_of(SymbolId{number}, unit));
  }
  out += "\t.code\n";
  for (const Instruction& instruction : unit.code) {
    const bool is_label = instruction.is(Action::label);
    out += is_label ? name_of(instruction.operands[0].symbol, unit) + ":\n"
                    : '\t' + spelling_of(instruction, unit) + '\n';
  }
  out += "\t.data\n";
  for (const ir::Data& data : unit.data) write_data(data, unit, out);
}

}  // namespace

std::string mnemonic_of(const Definition& definition) {
  std::vector<std::string_view> parts;
  if (!definition.name.empty()) parts.push_back(definition.name);
  if (definition.op != Op::constant) parts.push_back(info(definition.op).name);
  for (const Type type : {definition.type, definition.source}) {
    if (type != Type::none) parts.push_back(name(type));
  }
  return fmt::format("{}", fmt::join(parts, "."));
}

std::string spelling_of(const Instruction& instruction, const Unit& unit) {
  const Definition& definition = instruction.definition();
  const std::span<const Operand> inputs(instruction.operands.data(), definition.input_count);
  const auto is_named = [](const Operand& operand) { return operand.mode != Mode::stack; };
  std::string text = mnemonic_of(definition);
  if (std::ranges::any_of(inputs, is_named)) {
    for (const Operand& input : inputs)
      text += (&input == inputs.data() ? " " : ", ") + operand_text(input, unit);
  }
  if (definition.has_result() && is_named(instruction.operands[inputs.size()])) {
    text += " -> " + operand_text(instruction.operands[inputs.size()], unit);
  }
  return text;
}

std::string write_listing(const Program& program) {
  std::string out;
  for (const Unit& unit : program.units) write_unit(unit, out);
  for (const std::string& folder : program.libraries.folders)
    out += fmt::format("\t.folder \"{}\"\n", folder);
  for (const std::string& name : program.libraries.names) out += fmt::format("\t.library \"{}\"\n", name);
  return out;
}

}  // namespace tessera::pcode
