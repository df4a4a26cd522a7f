#include "mdesc/check_expression.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::mdesc {
namespace {

using Kind = Expression::Kind;
using Source = syntax::Expression;

constexpr ValueType integer{ValueType::integer};
constexpr ValueType text{ValueType::text};
constexpr ValueType reg{ValueType::reg};
constexpr ValueType code{ValueType::code};
constexpr ValueType bytes{ValueType::bytes};
constexpr unsigned call_depth_limit = 32;
constexpr std::size_t expanded_size_limit = 20'000;

/// What an action can ask of the printer or the encoder; see codegen/emit/.
struct Service {
  std::string_view name;
  ValueType result;
  std::vector<ValueType> parameters;
};

const std::vector<Service>& services() {
  static const std::vector<Service> all{
      {"frame", reg, {}},
      {"resize", reg, {reg, integer}},
      {"byte", bytes, {integer}},
      {"bytes", bytes, {integer, integer}},
      {"relocate", bytes, {integer, {ValueType::symbol}, integer}},
      {"here", {ValueType::symbol}, {}},
      {"distance", integer, {{ValueType::label}}},
      {"offset", integer, {{ValueType::label}}},
  };
  return all;
}

const Service* find_service(std::string_view name) {
  const auto found = std::ranges::find(services(), name, &Service::name);
  return found == services().end() ? nullptr : &*found;
}

std::string field_suggestion(const std::string& name, const std::vector<Record::Field>& fields) {
  std::vector<std::string_view> names(fields.size());
  std::ranges::transform(fields, names.begin(), &Record::Field::name);
  return suggestion(name, names);
}

void expect_arguments(const Source& call, std::size_t count) {
  if (call.operands.size() == count) return;
  fail(call.location, "'{}' takes {} argument{}, not {}", call.text, count, count == 1 ? "" : "s",
       call.operands.size());
}

Expression member(Expression whole, std::string name, ValueType type) {
  return {.kind = Kind::member, .type = type, .operands = {std::move(whole)}, .text = std::move(name)};
}

/// Keeps a body among the open ones for its lifetime, to catch recursion.
class OpenBody {
 public:
  OpenBody(std::set<const Source*>& open, const Source& body, const syntax::Word& name)
      : open_(open), body_(&body) {
    if (open.size() >= call_depth_limit)
      fail(name.location, "definitions nest more than {} deep", call_depth_limit);
    if (!open.insert(body_).second) fail(name.location, "'{}' is defined in terms of itself", name.text);
  }
  OpenBody(const OpenBody&) = delete;
  ~OpenBody() { open_.erase(body_); }

 private:
  std::set<const Source*>& open_;
  const Source* body_;
};

}  // namespace

Expression ExpressionChecker::check(const Source& source, const Scope& scope, ValueType wanted) {
  return convert(infer(source, scope), wanted, source.location);
}

Expression ExpressionChecker::check_action(const Source& source, const Scope& scope, ValueType wanted) {
  if (source.kind != Source::Kind::sequence) return check(source, scope, wanted);
  Expression result{.kind = Kind::sequence, .type = wanted};
  for (const Source& step : source.operands) {
    result.operands.push_back(check(step, scope, &step == &source.operands.back() ? wanted : code));
  }
  return result;
}

Expression ExpressionChecker::check_arithmetic(const Source& source, const Scope& scope) {
  Expression result = check(source, scope, integer);
  if (!is_arithmetic(result, grammar_.functions)) fail(source.location, "only integers can be used here");
  return result;
}

std::int64_t ExpressionChecker::constant(const Source& source, const Scope& scope) {
  const Expression checked = check_arithmetic(source, {.cells = scope.cells});
  return evaluate(checked, grammar_.functions);
}

Expression ExpressionChecker::infer(const Source& source, const Scope& scope) {
  switch (source.kind) {
    case Source::Kind::number: return literal(source.number);
    case Source::Kind::characters: return {.kind = Kind::characters, .type = text, .text = source.text};
    case Source::Kind::string: return string(source, scope);
    case Source::Kind::name: return name(source, scope);
    case Source::Kind::operation:
      return primitive(*find_primitive(source.text, source.operands.size()), source, scope);
    case Source::Kind::conditional: return conditional(source, scope);
    case Source::Kind::call: return call(source, scope);
    case Source::Kind::field: return field(source, scope);
    case Source::Kind::element: return element(source, scope);
    case Source::Kind::sequence: return sequence(source, scope);
    case Source::Kind::instruction: return instruction(source, scope);
    case Source::Kind::named: break;
  }
  fail(source.location, "only a record takes named arguments");
}

Expression ExpressionChecker::name(const Source& source, const Scope& scope) {
  if (const auto found = scope.locals.find(source.text); found != scope.locals.end()) return found->second;
  if (const auto cell = scope.cells.find(source.text); cell != scope.cells.end())
    return infer(*cell->second, {});
  if (const unsigned* id = names_.registers.find(source.text))
    return {.kind = Kind::reg, .type = reg, .number = *id};
  if (source.text == "nothing") return {};
  if (names_.definitions.find(source.text) != nullptr || find_service(source.text) != nullptr) {
    return call(source, scope);
  }
  if (names_.nonterminals.find(source.text) != nullptr) {
    fail(source.location, "'{0}' is a nonterminal: name the operand, as in 'a:{0}', and use that name",
         source.text);
  }
  std::vector<std::string_view> known;
  for (const auto& [local, meaning] : scope.locals) {
    if (!local.empty()) known.emplace_back(local);
  }
  const std::string in_scope =
      known.empty() ? "" : fmt::format("; the names here are {}", fmt::join(known, ", "));
  for (const auto& [column, cell] : scope.cells) known.emplace_back(column);
  const std::string hint = suggestion(source.text, names_.registers.all(names_.definitions.all(known)));
  fail(source.location, "'{}' is not an operand, a parameter, a column, a register or a definition{}",
       source.text, hint.empty() ? in_scope : hint);
}

Expression ExpressionChecker::primitive(const Primitive& primitive, const Source& source,
                                        const Scope& scope) {
  expect_arguments(source, primitive.operand_count);
  Expression result{.kind = Kind::primitive, .type = integer, .primitive = &primitive};
  for (const Source& operand : source.operands) result.operands.push_back(check(operand, scope, integer));
  return result;
}

Expression ExpressionChecker::call(const Source& source, const Scope& scope) {
  if (const auto* const* found = names_.definitions.find(source.text)) {
    const syntax::Definition& definition = **found;
    expect_arguments(source, definition.parameters.size());
    std::vector<Expression> arguments;
    Scope inner;
    for (const Source& operand : source.operands) {
      const unsigned position = arguments.size();
      const ValueType type = arguments.emplace_back(infer(operand, scope)).type;
      if (type.is_output()) fail(operand.location, "an argument cannot be {}", describe(type));
      inner.locals[definition.parameters[position].text] = local(position, type);
    }
    return instantiate({source.location, source.text}, definition.body, inner, std::move(arguments));
  }
  if (const unsigned* record = names_.records.find(source.text)) return construct(*record, source, scope);

  if (const Service* service = find_service(source.text)) {
    expect_arguments(source, service->parameters.size());
    Expression result{.kind = Kind::service, .type = service->result, .text = source.text};
    for (const ValueType parameter : service->parameters) {
      result.operands.push_back(check(source.operands[result.operands.size()], scope, parameter));
    }
    return result;
  }
  for (const unsigned count : {1, 2}) {
    if (const Primitive* found = find_primitive(source.text, count)) return primitive(*found, source, scope);
  }
  std::vector<std::string_view> known = names_.records.all(names_.definitions.all(primitive_names()));
  for (const Service& service : services()) known.push_back(service.name);
  fail(source.location, "there is no definition or record named '{}'{}", source.text,
       suggestion(source.text, known));
}

Expression ExpressionChecker::instantiate(const syntax::Word& name, const Source& body, const Scope& scope,
                                          std::vector<Expression> arguments) {
  std::vector<ValueType> types(arguments.size());
  std::ranges::transform(arguments, types.begin(), &Expression::type);

  auto instance = instances_.find({&body, types});
  if (instance == instances_.end()) {
    const OpenBody open(open_bodies_, body, name);
    Expression checked = infer(body, scope);
    const std::size_t size = expanded_size(checked, grammar_.functions);
    if (size > expanded_size_limit)
      fail(name.location, "'{}' expands to more than {} operations", name.text, expanded_size_limit);
    if (arguments.empty() && is_arithmetic(checked, grammar_.functions)) {
      return literal(evaluate(checked, grammar_.functions));
    }
    instance = instances_.emplace(std::pair(&body, types), grammar_.functions.size()).first;
    grammar_.functions.push_back({name.text, types, std::move(checked), size});
  }
  const unsigned function = instance->second;
  return {Kind::call, grammar_.functions[function].body.type, std::move(arguments), function};
}

Expression ExpressionChecker::construct(unsigned record, const Source& source, const Scope& scope) {
  const std::vector<Record::Field>& fields = grammar_.records[record].fields;
  Expression result{.kind = Kind::construct, .type = {ValueType::record, record}};
  for (const Record::Field& field : fields)
    result.operands.push_back({.kind = Kind::zero, .type = field.type});

  for (const Source& argument : source.operands) {
    if (argument.kind != Source::Kind::named) fail(argument.location, "write 'field = value' for each field");
    const auto field = std::ranges::find(fields, argument.text, &Record::Field::name);
    if (field == fields.end())
      fail(argument.location, "'{}' has no field '{}'{}", source.text, argument.text,
           field_suggestion(argument.text, fields));
    Expression& value = result.operands[field - fields.begin()];
    if (value.kind != Kind::zero) fail(argument.location, "field '{}' is given twice", argument.text);
    value = check(argument.operands[0], scope, field->type);
  }
  return result;
}

Expression ExpressionChecker::field(const Source& source, const Scope& scope) {
  Expression whole = infer(source.operands[0], scope);
  if (whole.type == reg && source.text == "size") return member(std::move(whole), "size", integer);
  std::string hint;
  if (whole.type.kind == ValueType::record) {
    const std::vector<Record::Field>& fields = grammar_.records[whole.type.record_id].fields;
    const auto found = std::ranges::find(fields, source.text, &Record::Field::name);
    if (found != fields.end()) return member(std::move(whole), source.text, found->type);
    hint = field_suggestion(source.text, fields);
  }
  fail(source.location, "{} has no field '{}'{}", describe(whole.type), source.text, hint);
}

Expression ExpressionChecker::element(const Source& source, const Scope& scope) {
  const syntax::Word name{source.location, source.text};
  const std::vector<Source>& items = names_.lists.get(name)->values;
  Expression result{.kind = Kind::element, .operands = {check(source.operands[0], scope, integer)}};
  const OpenBody open(open_bodies_, items[0], name);
  result.type = items[0].kind == Source::Kind::string ? text : integer;
  for (const Source& item : items) result.operands.push_back(check(item, {}, result.type));
  return result;
}

Expression ExpressionChecker::conditional(const Source& source, const Scope& scope) {
  Expression test = check(source.operands[0], scope, integer);
  Expression first = infer(source.operands[1], scope);
  Expression second = infer(source.operands[2], scope);
  const bool second_decides =
      first.type.kind == ValueType::nothing || (first.type == reg && second.type == integer);
  const ValueType type = second_decides ? second.type : first.type;
  return {Kind::conditional,
          type,
          {std::move(test), convert(std::move(first), type, source.operands[1].location),
           convert(std::move(second), type, source.operands[2].location)}};
}

Expression ExpressionChecker::sequence(const Source& source, const Scope& scope) {
  Expression result{.kind = Kind::sequence};
  for (const Source& step : source.operands) {
    Expression checked = infer(step, scope);
    if (result.type.kind == ValueType::nothing) result.type = checked.type.is_output() ? checked.type : code;
    result.operands.push_back(convert(std::move(checked), result.type, step.location));
  }
  return result;
}

Expression ExpressionChecker::instruction(const Source& source, const Scope& scope) {
  Expression result{Kind::instruction, code, {check(source.operands[0], scope, text)}};
  if (source.operands.size() == 2) {
    result.operands.push_back(check(source.operands[1], scope, bytes));
    grammar_.has_encodings = true;
  } else if (first_unencoded_ == Location::none) {
    first_unencoded_ = source.location;
  }
  return result;
}

Expression ExpressionChecker::string(const Source& source, const Scope& scope) {
  Expression result{.kind = Kind::join, .type = text};
  for (const Source& piece : source.operands)
    result.operands.push_back(spell(infer(piece, scope), piece.location));
  if (result.operands.size() == 1) return std::move(result.operands[0]);
  return result;
}

Expression ExpressionChecker::spell(Expression value, Location location) {
  if (value.type == text) return value;
  if (value.type.is_output()) fail(location, "{} cannot stand in a string", describe(value.type));
  if (value.type.kind != ValueType::record) return {Kind::spell, text, {std::move(value)}};

  const Record& record = grammar_.records[value.type.record_id];
  const syntax::Word name{location, record.name};
  const std::optional<Source>& body = names_.record_texts.get(name)->text;
  if (!body) fail(location, "record '{}' needs an 'asm' text to stand in a string", record.name);
  Scope fields;
  for (const Record::Field& field : record.fields) {
    fields.locals[field.name] = member(local(0, value.type), field.name, field.type);
  }
  return convert(instantiate(name, *body, fields, {std::move(value)}), text, body->location);
}

Expression ExpressionChecker::convert(Expression value, ValueType wanted, Location location) const {
  if (value.type == wanted || (value.type.kind == ValueType::nothing && wanted.is_output())) return value;
  if (value.type == reg && wanted == integer) return member(std::move(value), "number", integer);
  fail(location, "expected {}, but this is {}", describe(wanted), describe(value.type));
}

std::string ExpressionChecker::describe(ValueType type) const {
  switch (type.kind) {
    case ValueType::integer: return "an integer";
    case ValueType::text: return "a string";
    case ValueType::reg: return "a register";
    case ValueType::symbol: return "a symbol";
    case ValueType::label: return "a label";
    case ValueType::record: return fmt::format("a '{}'", grammar_.records[type.record_id].name);
    case ValueType::code: return "an instruction";
    case ValueType::bytes: return "a part of an encoding";
    case ValueType::nothing: break;
  }
  return "nothing";
}

}  // namespace tessera::mdesc
