// A call passes the place for a structured result; then each section's arguments, and after them the bounds
// of its conformant array; then the static link. What is not a scalar goes by its address, and the callee
// copies it. A routine goes as its code and its link.
#include <algorithm>

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

Value link_for(Translation& t, const Routine& callee) {
  return callee.takes_link() ? frame_of(t, *callee.parent) : t.out.word(0);
}

void check_count(const Call& call, Range expected) {
  if (expected.contains(call.arguments.size())) return;
  const bool are_few = std::ssize(call.arguments) < expected.low;
  const std::int64_t count = are_few ? expected.low : expected.high;
  fail(call.name, "'{}' takes {}{} argument{}, not {}", call.name.text(),
       expected.count() == 1 ? ""
       : are_few             ? "at least "
                             : "at most ",
       count, count == 1 ? "" : "s", call.arguments.size());
}

class Caller {
 public:
  Caller(Translation& t, const Heading& heading, bool is_external)
      : t_(t), out_(t.out), heading_(heading), is_external_(is_external) {}

  /// `link` is `none` for a routine that takes none.
  Operand call(const Call& call, Value code, Value link) {
    std::int64_t count = 0;
    for (const Heading::Section& section : heading_.sections) count += section.names.size();
    check_count(call, {count, count});
    const Type* const result = heading_.result;
    const bool returns_in_memory = result != nullptr && !result->is_scalar();
    if (returns_in_memory) values_.push_back(out_.temporary(result->size, result->alignment));
    Nodes arguments = call.arguments;
    for (const Heading::Section& section : heading_.sections) {
      pass(section, arguments.first(section.names.size()));
      arguments = arguments.subspan(section.names.size());
    }
    if (link != Value::none) values_.push_back(link);

    for (const Variable* lent : lent_)
      out_.store_scalar(lent->type, out_.address_of(lent->slot), out_.get(lent->id));
    const ir::Signature signature = signature_of(t_, heading_, link != Value::none, is_external_);
    const Value value = out_.call(out_.module().signatures.intern(signature), code, values_);
    for (const Variable* lent : lent_)
      out_.set(lent->id, out_.load_scalar(lent->type, out_.address_of(lent->slot)));

    if (result == nullptr) return {};
    if (returns_in_memory) return read(t_, {result, values_[0]});
    return {result, result->is(Type::ordinal) ? out_.resize(ir::Type::i32, value, false) : value,
            result->range};
  }

 private:
  void pass(const Heading::Section& section, Nodes arguments) {
    if (section.heading != nullptr) return pass_routine(*section.heading, arguments[0]);
    if (section.type->is_conformant()) return pass_conformant(section, arguments);
    for (const Node& argument : arguments) {
      if (!section.is_variable) {
        values_.push_back(by_value(section.type, argument));
      } else if (const Place place = variable_at(argument); place.type == section.type) {
        values_.push_back(lend(place));
      } else {
        fail(argument, "a 'var' parameter needs a variable of its own type, {}, not {}",
             section.type->description(), place.type->description());
      }
    }
  }

  Value by_value(const Type* type, const Node& node) {
    const Operand operand = evaluate(t_, node);
    if (type->is_scalar()) return assignable(t_, type, operand, node);
    if (is_external_ && t_.types.is_text(operand.type)) return c_string(text_of(t_, operand));
    if (operand.type == type && !type->is(Type::set)) return operand.value;
    const Place copy{type, out_.temporary(type->size, type->alignment)};
    assign(t_, copy, operand, node);
    return copy.address;
  }

  Value c_string(const Text& text) {
    const Value address = out_.temporary(out_.integer_of(text.length).value_or(byte_range.high) + 1, 1);
    out_.copy_memory(address, text.address, out_.as_word(text.length), 1);
    out_.store_scalar(t_.types.character, out_.binary(Op::add, address, out_.as_word(text.length)),
                      out_.number(0));
    return address;
  }

  Place variable_at(const Node& node) {
    const Place place = place_of(t_, node);
    threaten(t_, place, node);
    if (place.is_tag) t_.require_extensions(node, "tags as 'var' parameters");
    if (place.is_in_packed) t_.require_extensions(node, "parts of packed variables as 'var' parameters");
    return place;
  }

  /// No routine can name a variable that is in a register, so it needs an address only during the call.
  Value lend(const Place& place) {
    if (place.address != Value::none) return place.address;
    Variable& variable = *place.whole;
    if (variable.slot == ir::SlotId::none)
      variable.slot = out_.new_slot(place.type->size, place.type->alignment);
    lent_.push_back(&variable);
    return out_.address_of(variable.slot);
  }

  void pass_conformant(const Heading::Section& section, Nodes arguments) {
    const Type* actual = nullptr;
    for (const Node& argument : arguments) {
      const Operand array = section.is_variable ? read(t_, variable_at(argument)) : evaluate(t_, argument);
      if (actual != nullptr && actual != array.type)
        fail(argument, "the arrays for one section must be of one type");
      if (!section.is_variable && array.type->is_conformant())
        t_.require_extensions(argument, "conformant arrays as value parameters");
      actual = array.type;
      values_.push_back(array.value);
    }

    const Type* schema = section.type;
    for (; schema->is_conformant(); schema = schema->element, actual = actual->element) {
      if (!actual->is(Type::array) || actual->is_packed != schema->is_packed ||
          actual->index->host != schema->index->host ||
          (!actual->is_conformant() && !schema->index->range.contains(actual->index->range))) {
        break;
      }
      const auto [low, high] = bounds_of(t_, actual);
      for (const Value bound : {low, high})
        values_.push_back(
            assignable(t_, schema->index, {actual->index, bound, actual->index->range}, arguments[0]));
    }
    if (schema != actual || schema == section.type)
      fail(arguments[0], "this does not conform to the parameter's array type");
  }

  void pass_routine(const Heading& wanted, const Node& node) {
    const bool is_name = node.is(Kind::name) && !field_of_opened_record(t_, node);
    const Entity entity = is_name ? t_.scopes.find(node) : Entity();
    const auto* const routine = std::get_if<Routine*>(&entity);
    const auto* const parameter = std::get_if<RoutineParameter>(&entity);
    if (routine == nullptr && parameter == nullptr)
      fail(node, "expected the name of a {} that the program declares",
           wanted.result == nullptr ? "procedure" : "function");
    if (!are_congruous(wanted, routine != nullptr ? *(*routine)->heading : *parameter->heading))
      fail(node, "the heading of '{}' differs from that of the parameter", node.text());
    if (routine != nullptr && (*routine)->is_external && !is_external_)
      fail(node, "an external routine can be passed only to another");
    if (is_external_ && (routine == nullptr || (*routine)->takes_link()))
      fail(node, "C can call only a routine that the program's own block declares");

    values_.push_back(routine != nullptr ? out_.address_of((*routine)->symbol)
                                         : read_home(t_, *parameter->code));
    if (!is_external_)
      values_.push_back(routine != nullptr ? link_for(t_, **routine) : read_home(t_, *parameter->link));
  }

  Translation& t_;
  Emitter& out_;
  const Heading& heading_;
  bool is_external_;
  std::vector<Value> values_;
  std::vector<const Variable*> lent_;
};

}  // namespace

ir::Signature signature_of(Translation& t, const Heading& heading, bool takes_link, bool is_external) {
  ir::Signature signature;
  const auto add = [&](std::size_t count, ir::Type type) {
    signature.parameters.insert(signature.parameters.end(), count, {type});
  };
  const ir::Type pointer = t.out.pointer_type();
  if (const Type* const result = heading.result; result != nullptr && result->is_scalar()) {
    const bool is_c_byte = is_external && (result == t.types.boolean || result == t.types.character);
    signature.results.push_back({is_c_byte ? ir::Type::i8 : t.out.value_type(result)});
  } else if (result != nullptr) {
    add(1, pointer);
  }
  for (const Heading::Section& section : heading.sections) {
    if (section.heading != nullptr) {
      add(is_external ? 1 : 2, pointer);
      continue;
    }
    add(section.names.size(), section.is_variable ? pointer : t.out.value_type(section.type));
    for (const Type* type = section.type; type->is_conformant(); type = type->element) add(2, ir::Type::i32);
  }
  if (takes_link) signature.parameters.push_back({pointer, ir::Passing::static_link});
  return signature;
}

Operand call(Translation& t, const Entity& callee, const Call& call) {
  if (const auto* standard = std::get_if<const StandardRoutine*>(&callee)) {
    check_count(call, (*standard)->argument_count);
    return (*standard)->translate(t, call);
  }
  if (const auto* parameter = std::get_if<RoutineParameter>(&callee)) {
    const Value code = read_home(t, *parameter->code);
    return Caller(t, *parameter->heading, false).call(call, code, read_home(t, *parameter->link));
  }
  Routine* const* const routine = std::get_if<Routine*>(&callee);
  if (routine == nullptr) fail(call.name, "'{}' is not a procedure", call.name.text());
  const Value code = t.out.address_of((*routine)->symbol);
  return Caller(t, *(*routine)->heading, (*routine)->is_external)
      .call(call, code, (*routine)->takes_link() ? link_for(t, **routine) : Value::none);
}

}  // namespace tessera::pascal
