#include "generator/peephole_tables.hpp"
#include "generator/production_tables.hpp"
#include "generator/writers.hpp"

namespace tessera::generator {
namespace {

using mdesc::Nonterminal;

void write_productions(const mdesc::Grammar& grammar, CppText& out) {
  const ProductionTables tables = tabulate_productions(grammar);
  std::vector<std::string> specs;
  specs.reserve(tables.operand_specs.size());
  for (const ir::OperandSpec& spec : tables.operand_specs) {
    specs.push_back(fmt::format("{{{}, OperandSpec::Kind({}), {}, {}, {}, {}}}", spec.path, +spec.kind,
                                spec.nonterminal, spec.fixed_register, spec.may_be_in_frame, spec.is_tied));
  }
  std::vector<std::string> productions;
  productions.reserve(tables.productions.size());
  for (const ir::Production& production : tables.productions) {
    productions.push_back(fmt::format("{{{:#x}U, {}, {}, {}, {}, {}, {}}}", production.clobbers,
                                      production.first_operand, production.operand_count, production.rule,
                                      production.cost, production.has_early_result, production.is_silent));
  }
  out.array("OperandSpec", "operand_specs", specs);
  out.array("Production", "productions", productions);
}

void write_peepholes(const mdesc::Grammar& grammar, CppText& out) {
  const PeepholeTables tables = tabulate_peepholes(grammar);
  std::vector<std::string> traits;
  traits.reserve(tables.traits.size());
  for (const ir::RuleTraits& rule : tables.traits) {
    traits.push_back(fmt::format("{{ir::RuleTraits::Kind({}), {}, {{{:#x}U}}, {{{:#x}U}}}}", +rule.kind,
                                 rule.production, fmt::join(rule.steps, "U, "),
                                 fmt::join(rule.inner_steps, "U, ")));
  }
  std::vector<std::string> rules;
  rules.reserve(tables.rules.size());
  for (const ir::PeepholeRule& rule : tables.rules) {
    rules.push_back(fmt::format("{{ir::PeepholeRule::Relation({}), {}, {{{}}}}}", +rule.relation,
                                rule.touches_memory, fmt::join(rule.has_inner_step, ", ")));
  }
  out.array("ir::RuleTraits", "rule_traits", traits);
  out.array("ir::PeepholeRule", "peepholes", rules);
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
  for (auto text = setting.texts.begin(); text != setting.texts.end(); ++text) {
    if (setting.kind == Kind::macros) {
      const std::string name = string_literal(*text++);
      values.push_back(fmt::format("std::pair({}, {})", name, string_literal(*text)));
    } else {
      values.push_back(setting.kind == Kind::type ? "ir::Type::" + *text : string_literal(*text));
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

void write_target(const mdesc::Grammar& grammar, const SourceFile& description, CppText& out) {
  write_productions(grammar, out);
  write_peepholes(grammar, out);
  write_registers(grammar, out);
  out.line("inline Target make_target() {{\n  Target target;");
  out.line("  target.description_name = {};", string_literal(description.name));
  out.line("  target.description_text = {{{}, {}}};", string_literal(description.text),
           description.text.size());
  out.line("  target.info.name = {};", string_literal(grammar.name));
  for (const mdesc::Setting& setting : grammar.settings)
    out.line("  target.{} = {};", setting.member, setting_value(setting));
  write_classes(grammar, out);
  for (const mdesc::OwnOperator& own : grammar.operators)
    out.line("  target.own_operators.emplace_back({});", string_literal(own.name));
  out.line("  target.registers = {{registers, {}}};", grammar.registers.size());
  out.line("  target.matcher = make_matcher();");
  out.line("  target.productions = productions;");
  out.line("  target.operand_specs = operand_specs;");
  out.line("  target.rule_traits = {{rule_traits, {}}};", grammar.rules.size());
  out.line("  target.peepholes = {{peepholes, {}}};", grammar.peepholes.size());
  out.line("  target.print = [](Printer& out, Form form) {{ printer::actions[form.rule](out, form); }};");
  if (grammar.has_encodings)
    out.line("  target.encode = [](Encoder& out, Form form) {{ encoder::actions[form.rule](out, form); }};");
  out.line("  target.prints_by_distance = {};", grammar.prints_by_distance);
  out.line("  target.make_frame = make_frame;");
  out.line("  target.make_calling_convention = make_calling_convention;");
  out.line("  return target;\n}}");
}

}  // namespace tessera::generator
