#include <algorithm>

#include "generator/writers.hpp"

namespace tessera::generator {
namespace {

using mdesc::Nonterminal;
using mdesc::Operand;

/// The name of a `codegen::OperandSpec::Kind`, or nothing for what the selector need not store.
std::string_view spec_kind(const Operand& operand, const mdesc::Grammar& grammar) {
  switch (operand.kind) {
    case Operand::Kind::result: return "result";
    case Operand::Kind::temporary: return "temporary";
    case Operand::Kind::size:
    case Operand::Kind::source_size: return "";
    case Operand::Kind::subtree: break;
    default: return "value";
  }
  const Nonterminal& nonterminal = grammar.nonterminals[operand.nonterminal];
  if (nonterminal.kind == Nonterminal::Kind::operand) return "form";
  return nonterminal.is_allocated() ? "input" : "stacked";
}

unsigned packed(const mdesc::Path& path) {
  unsigned bits = 0;
  for (std::size_t step = 0; step < path.size(); ++step) bits |= (path[step] + 1) << 2 * step;
  return bits;
}

/// Whether the rule's instruction would be empty, whatever its operands.
bool is_silent(const mdesc::Rule& rule, const mdesc::Grammar& grammar) {
  const auto is_form = [&](const Operand& operand) { return spec_kind(operand, grammar) == "form"; };
  return rule.action.type.kind == mdesc::ValueType::nothing && std::ranges::none_of(rule.operands, is_form) &&
         (rule.tied_operand || !grammar.nonterminals[rule.nonterminal].is_allocated());
}

void write_productions(const mdesc::Grammar& grammar, CppText& out) {
  std::vector<std::string> specs;
  std::vector<std::string> productions;
  for (const mdesc::Production& production : grammar.productions) {
    const mdesc::Rule& rule = grammar.rule_of(production);
    const bool may_be_spilled = spill_rule_for(production, grammar).has_value();
    const std::size_t first = specs.size();
    for (unsigned number = 0; number < rule.operands.size(); ++number) {
      const Operand& operand = rule.operands[number];
      const std::string_view kind = spec_kind(operand, grammar);
      if (kind.empty()) continue;
      specs.push_back(fmt::format("{{{}, OperandSpec::{}, {}, {}, {}, {}}}",
                                  packed(production.operand_paths[number]), kind, operand.nonterminal,
                                  operand.fixed_register.value_or(0xFF), may_be_spilled,
                                  rule.tied_operand == number));
    }
    productions.push_back(fmt::format("{{{:#x}U, {}, {}, {}, {}, {}, {}}}", rule.clobbers, first,
                                      specs.size() - first, production.rule, rule.cost, rule.has_early_result,
                                      is_silent(rule, grammar)));
  }
  out.array("OperandSpec", "operand_specs", specs);
  out.array("Production", "productions", productions);
}

void write_registers(const mdesc::Grammar& grammar, CppText& out) {
  std::vector<std::string> registers;
  for (const mdesc::Register& reg : grammar.registers) {
    std::vector<std::string> views;
    views.reserve(reg.views.size());
    for (const mdesc::Register::View& view : reg.views)
      views.push_back(fmt::format("{{{}, \"{}\"}}", view.size, view.name));
    if (!views.empty())
      out.line("inline constexpr RegisterView views{}[] = {{{}}};", registers.size(), fmt::join(views, ", "));
    registers.push_back(fmt::format("{{\"{}\", {}, {}}}", reg.name, reg.number,
                                    views.empty() ? "{}" : fmt::format("views{}", registers.size())));
  }
  out.array("RegisterInfo", "registers", registers);
}

void write_classes(const mdesc::Grammar& grammar, CppText& out) {
  for (unsigned id = 0; id < grammar.nonterminals.size(); ++id) {
    const Nonterminal& nonterminal = grammar.nonterminals[id];
    if (!nonterminal.is_class()) continue;
    std::vector<std::string> types;
    types.reserve(nonterminal.types.size());
    for (const ir::Type type : nonterminal.types)
      types.push_back(fmt::format("ir::Type::{}", ir::name(type)));
    const std::string_view storage = nonterminal.kind == Nonterminal::Kind::registers ? "registers"
                                     : nonterminal.kind == Nonterminal::Kind::memory  ? "memory"
                                                                                      : "stack";
    out.line("  target.add_class({}, Storage::{}, {{{}}}, {{{}}});", id, storage, fmt::join(types, ", "),
             fmt::join(nonterminal.registers, ", "));
  }
}

std::string setting_value(const mdesc::Setting& setting) {
  using Kind = mdesc::Setting::Kind;
  std::vector<std::string> values;
  values.reserve(setting.integers.size() + setting.texts.size());
  for (const std::int64_t number : setting.integers) values.push_back(std::to_string(number));
  for (const std::string& text : setting.texts) {
    if (setting.kind == Kind::macros) {
      const std::size_t equals = text.find('=');
      const std::string body = equals == std::string::npos ? "1" : text.substr(equals + 1);
      values.push_back(
          fmt::format("std::pair({}, {})", string_literal(text.substr(0, equals)), string_literal(body)));
    } else {
      values.push_back(setting.kind == Kind::type ? "ir::Type::" + text : string_literal(text));
    }
  }
  return setting.is_list ? fmt::format("{{{}}}", fmt::join(values, ", ")) : values[0];
}

}  // namespace

void write_target_declarations(const mdesc::Grammar& grammar, CppText& out) {
  out.line("namespace reg {{");
  for (unsigned id = 0; id < grammar.registers.size(); ++id) {
    out.line("inline constexpr codegen::Reg {}{{{}}};", identifier(grammar.registers[id].name), id);
  }
  out.line("}}  // namespace reg\n");
  out.line("const codegen::Target& target();");
  out.line("// The target's own modules define these.");
  out.line("std::unique_ptr<codegen::Frame> make_frame();");
  out.line("std::unique_ptr<codegen::CallingConvention> make_calling_convention(codegen::Forest& forest);");
}

void write_target(const mdesc::Grammar& grammar, CppText& out) {
  write_productions(grammar, out);
  write_registers(grammar, out);
  out.line("inline Target make_target() {{\n  Target target;");
  out.line("  target.info.name = {};", string_literal(grammar.name));
  for (const mdesc::Setting& setting : grammar.settings)
    out.line("  target.{} = {};", setting.member, setting_value(setting));
  write_classes(grammar, out);
  out.line("  target.registers = {{registers, {}}};", grammar.registers.size());
  out.line("  target.matcher = matcher;");
  out.line("  target.productions = productions;");
  out.line("  target.operand_specs = operand_specs;");
  out.line("  target.print_actions = printer::actions;");
  if (grammar.has_encodings) out.line("  target.encode_actions = encoder::actions;");
  out.line("  target.make_frame = make_frame;");
  out.line("  target.make_calling_convention = make_calling_convention;");
  out.line("  return target;\n}}");
}

}  // namespace tessera::generator
