#include "cli/described/action_interpreter.hpp"

#include <algorithm>
#include <variant>

#include "generator/production_tables.hpp"

namespace tessera::cli {
namespace {

using arithmetic::Integer;
using codegen::Form;
using codegen::Label;
using codegen::Register;
using codegen::SymbolAddress;
using mdesc::Expression;
using mdesc::Nonterminal;
using mdesc::Operand;
using mdesc::ValueType;

struct Value;
using Values = std::vector<Value>;
struct Value : std::variant<Integer, std::string, Register, SymbolAddress, Label, Values> {
  using variant::variant;

  template <class Kind>
  const Kind& as() const {
    return std::get<Kind>(*this);
  }
};

template <class Out>
class Run {
 public:
  Run(const mdesc::Grammar& grammar, std::span<const std::optional<unsigned>> spill_rules, Out& out)
      : grammar_(grammar), spill_rules_(spill_rules), out_(out) {}

  Value rule(unsigned number, Form form) {
    const mdesc::Rule& rule = grammar_.any_rule(number);
    Values operands;
    operands.reserve(rule.operands.size());
    for (const Operand& operand : rule.operands) operands.push_back(read(operand, rule, form));
    return evaluate(rule.action, operands);
  }

 private:
  static constexpr bool prints = std::is_same_v<Out, codegen::Printer>;
  using Kind = Expression::Kind;

  Value read(const Operand& operand, const mdesc::Rule& rule, Form form) {
    switch (operand.kind) {
      case Operand::Kind::constant: return out_.next_integer();
      case Operand::Kind::symbol: return out_.next_symbol();
      case Operand::Kind::slot: return out_.next_slot();
      case Operand::Kind::spill: return out_.next_in_frame();
      case Operand::Kind::target: return out_.next_label();
      case Operand::Kind::size: return rule.is_sized_by_source ? form.source_size() : form.size();
      case Operand::Kind::source_size: return form.source_size();
      case Operand::Kind::earlier_step: return out_.open_earlier();
      case Operand::Kind::later_step: return out_.open_later();
      default: break;
    }
    switch (grammar_.nonterminals[operand.nonterminal].kind) {
      case Nonterminal::Kind::registers: return out_.next_register();
      case Nonterminal::Kind::memory: return out_.next_in_frame();
      case Nonterminal::Kind::operand: return read_form();
      default: return {};
    }
  }

  Value read_form() {
    const Form form = out_.next_form();
    const std::optional<unsigned> spill = spill_rules_[form.rule];
    return rule(spill && out_.next_is_in_frame() ? *spill : form.rule, form);
  }

  Value evaluate(const Expression& expression, const Values& locals) {
    if (!prints && expression.type.kind == ValueType::text) return {};
    const auto operand = [&](std::size_t position) {
      return evaluate(expression.operands[position], locals);
    };
    const auto integer = [&](std::size_t position) { return std::get<Integer>(operand(position)); };
    switch (expression.kind) {
      case Kind::number: return expression.number;
      case Kind::characters: return expression.text;
      case Kind::local: return locals[expression.number];
      case Kind::reg:
        return Register{static_cast<std::uint8_t>(expression.number),
                        static_cast<std::uint8_t>(grammar_.registers[expression.number].number), 0};
      case Kind::zero: return zero(expression.type);
      case Kind::conditional: return operand(integer(0) != 0 ? 1 : 2);
      case Kind::element: {
        const std::uint64_t position = integer(0);
        return position < expression.operands.size() - 1 ? operand(position + 1) : zero(expression.type);
      }
      case Kind::instruction:
        if constexpr (prints) {
          out_.line(std::get<std::string>(operand(0)));
          return {};
        } else {
          return operand(1);
        }
      default: break;
    }
    Values operands;
    operands.reserve(expression.operands.size());
    for (const Expression& each : expression.operands) operands.push_back(evaluate(each, locals));
    return apply(expression, operands);
  }

  Value apply(const Expression& expression, const Values& operands) {
    switch (expression.kind) {
      case Kind::primitive:
        return expression.primitive->apply(operands.front().as<Integer>(), operands.back().as<Integer>());
      case Kind::call: return evaluate(grammar_.functions[expression.number].body, operands);
      case Kind::service: return serve(expression.text, operands);
      case Kind::construct: return operands;
      case Kind::member: return member(operands[0], expression.operands[0].type, expression.text);
      case Kind::spell: return spell(operands[0]);
      case Kind::join: {
        std::string joined;
        for (const Value& piece : operands) joined += piece.as<std::string>();
        return joined;
      }
      default: return operands.back();
    }
  }

  Value zero(ValueType type) const {
    switch (type.kind) {
      case ValueType::text: return std::string();
      case ValueType::reg: return Register{};
      case ValueType::symbol: return SymbolAddress{};
      case ValueType::record: break;
      default: return {};
    }
    Values fields;
    for (const mdesc::Record::Field& field : grammar_.records[type.record_id].fields)
      fields.push_back(zero(field.type));
    return fields;
  }

  Value member(const Value& whole, ValueType type, const std::string& name) const {
    if (const auto* reg = std::get_if<Register>(&whole))
      return Integer{name == "size" ? reg->size : reg->number};
    const std::vector<mdesc::Record::Field>& fields = grammar_.records[type.record_id].fields;
    return whole.as<Values>()[std::ranges::find(fields, name, &mdesc::Record::Field::name) - fields.begin()];
  }

  std::string spell(const Value& value) const {
    const auto spelling = [&](const auto& held) -> std::string {
      if constexpr (requires { out_.spell(held); }) return out_.spell(held);
      return {};
    };
    return std::visit(spelling, static_cast<const Value::variant&>(value));
  }

  Value serve(std::string_view name, const Values& arguments) {
    const auto integer = [&](std::size_t position) { return arguments[position].as<Integer>(); };
    if (name == "frame") return out_.frame();
    if (name == "approve") return out_.approve(integer(0));
    if (name == "resize") return out_.resize(arguments[0].as<Register>(), integer(1));
    if (name == "distance") return out_.distance(arguments[0].as<Label>());
    if constexpr (!prints) {
      if (name == "byte") out_.byte(integer(0));
      if (name == "bytes") out_.bytes(integer(0), integer(1));
      if (name == "relocate") out_.relocate(integer(0), arguments[1].as<SymbolAddress>(), integer(2));
      if (name == "here") return out_.here();
      if (name == "offset") return out_.offset(arguments[0].as<Label>());
    }
    return {};
  }

  const mdesc::Grammar& grammar_;
  std::span<const std::optional<unsigned>> spill_rules_;
  Out& out_;
};

}  // namespace

ActionInterpreter::ActionInterpreter(const mdesc::Grammar& grammar)
    : grammar_(grammar), spill_rules_(generator::spill_rules(grammar)) {}

void ActionInterpreter::run(codegen::Printer& out, Form form) const {
  Run(grammar_, spill_rules_, out).rule(form.rule, form);
}

void ActionInterpreter::run(codegen::Encoder& out, Form form) const {
  Run(grammar_, spill_rules_, out).rule(form.rule, form);
}

}  // namespace tessera::cli
