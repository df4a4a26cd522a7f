// One function for each rule, which reads the rule's operands in the order in which the selector stored them.
#include "generator/production_tables.hpp"
#include "generator/writers.hpp"

namespace tessera::generator {
namespace {

using mdesc::Nonterminal;
using mdesc::Operand;
using Purpose = CppExpressions::Purpose;

class ActionWriter {
 public:
  ActionWriter(const mdesc::Grammar& grammar, Purpose purpose)
      : grammar_(grammar), expressions_(grammar, purpose) {}

  void write(std::string_view space, std::string_view output_type, CppText& out) {
    std::vector<std::string> actions;
    for (unsigned number = 0; number < grammar_.rules.size() + grammar_.peepholes.size(); ++number) {
      write_rule(number);
      const bool is_operand =
          grammar_.nonterminals[grammar_.any_rule(number).nonterminal].kind == Nonterminal::Kind::operand;
      actions.push_back(is_operand ? "nullptr" : fmt::format("rule{}", number));
    }

    out.line("namespace {} {{\nusing Out = {};", space, output_type);
    out.append(expressions_.definitions());
    for_each_operand_nonterminal([&](unsigned id) { out.line("{};", reader_head(id)); });
    out.append(rules_.text());
    for_each_operand_nonterminal([&](unsigned id) { write_reader(id, out); });
    out.array("Action<Out>", "actions", actions);
    out.line("}}  // namespace {}", space);
  }

 private:
  template <class Visit>
  void for_each_operand_nonterminal(Visit visit) const {
    for (unsigned id = 0; id < grammar_.nonterminals.size(); ++id) {
      if (grammar_.nonterminals[id].kind == Nonterminal::Kind::operand) visit(id);
    }
  }

  std::string reader_head(unsigned id) const {
    const Nonterminal& nonterminal = grammar_.nonterminals[id];
    return fmt::format("inline {} read_{}(Out& out)", cpp_type(nonterminal.value, grammar_),
                       nonterminal.name);
  }

  void write_reader(unsigned id, CppText& out) const {
    out.line("{} {{\n  const Form form = out.next_form();\n  switch (form.rule) {{", reader_head(id));
    unsigned last_rule = UINT32_MAX;
    for (const mdesc::Production& production : grammar_.productions) {
      if (grammar_.rule_of(production).nonterminal != id || production.rule == last_rule) continue;
      last_rule = production.rule;
      out.line("    case {}:", production.rule);
      if (const auto spill = spill_rule_for(production, grammar_)) {
        out.line("      if (out.next_is_in_frame()) return rule{}(out, form);", *spill);
      }
      out.line("      return rule{}(out, form);", production.rule);
    }
    out.line("    default: __builtin_unreachable();\n  }}\n}}");
  }

  /// Empty for an operand that lives on the machine's stack.
  std::string read(const Operand& operand, const mdesc::Rule& rule) const {
    switch (operand.kind) {
      case Operand::Kind::constant: return "out.next_integer()";
      case Operand::Kind::symbol: return "out.next_symbol()";
      case Operand::Kind::slot: return "out.next_slot()";
      case Operand::Kind::spill: return "out.next_in_frame()";
      case Operand::Kind::target: return "out.next_label()";
      case Operand::Kind::size: return rule.is_sized_by_source ? "form.source_size()" : "form.size()";
      case Operand::Kind::source_size: return "form.source_size()";
      case Operand::Kind::earlier_step: return "out.open_earlier()";
      case Operand::Kind::later_step: return "out.open_later()";
      default: break;
    }
    const Nonterminal& nonterminal = grammar_.nonterminals[operand.nonterminal];
    switch (nonterminal.kind) {
      case Nonterminal::Kind::registers: return "out.next_register()";
      case Nonterminal::Kind::memory: return "out.next_in_frame()";
      case Nonterminal::Kind::operand: return fmt::format("read_{}(out)", nonterminal.name);
      default: return "";
    }
  }

  void write_rule(unsigned number) {
    const mdesc::Rule& rule = grammar_.any_rule(number);
    rules_.line("inline {} rule{}([[maybe_unused]] Out& out, [[maybe_unused]] Form form) {{",
                cpp_type(grammar_.nonterminals[rule.nonterminal].value, grammar_), number);
    std::vector<std::string> locals;
    for (const Operand& operand : rule.operands) {
      locals.push_back(fmt::format("v{}_{}", locals.size(), operand.name));
      const std::string reading = read(operand, rule);
      const Nonterminal& nonterminal = grammar_.nonterminals[operand.nonterminal];
      if (operand.kind == Operand::Kind::subtree && !nonterminal.is_allocated() &&
          nonterminal.value.is_output()) {
        rules_.line("  {};", reading);
      } else {
        rules_.line("  [[maybe_unused]] const auto {} = {};", locals.back(), reading);
      }
    }
    rules_.line("  return {};\n}}", expressions_.translate(rule.action, locals));
  }

  const mdesc::Grammar& grammar_;
  CppExpressions expressions_;
  CppText rules_;
};

}  // namespace

void write_actions(const mdesc::Grammar& grammar, CppText& out) {
  for (unsigned id = 0; id < grammar.records.size(); ++id) {
    out.line("struct {} {{", cpp_type({mdesc::ValueType::record, id}, grammar));
    for (const mdesc::Record::Field& field : grammar.records[id].fields) {
      out.line("  {} field_{};", cpp_type(field.type, grammar), field.name);
    }
    out.line("}};");
  }
  ActionWriter(grammar, Purpose::printer).write("printer", "Printer", out);
  if (grammar.has_encodings) ActionWriter(grammar, Purpose::encoder).write("encoder", "Encoder", out);
}

}  // namespace tessera::generator
