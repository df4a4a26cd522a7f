// Properties and calls. A site remembers the last shape that it met, and what its name meant there.
#include <optional>

#include "frontend/lox/translate/translation.hpp"

namespace tessera::lox {
namespace {

/// The method that a class declares or inherits, or null if it has none. Empty if only running can tell.
std::optional<const Function*> known_method(const Class* declared, Name name) {
  constexpr int longest_search = 64;
  for (int step = 0; declared && step < longest_search; ++step) {
    if (const auto found = declared->methods.find(name); found != declared->methods.end())
      return found->second;
    if (!declared->superclass) return nullptr;
    declared = known_class(*declared->superclass);
  }
  return std::nullopt;
}

/// Whether the call needs nothing of the runtime.
bool suits(const Function* method, const Node& call) {
  return method && !method->has_environment() && method->parameters.size() == call.argument_count();
}

}  // namespace

// Properties

Value Translation::cached(std::uint32_t site, std::size_t offset, Type type) {
  return load(type, address(image().in_site(site, offsetof(LoxSite, cache) + offset)));
}

BlockId Translation::guard_shape(Operand object, std::uint32_t site, LoxFailure failure) {
  limit_unsaved_roots();
  require(is_object(object), failure);
  const BlockId slow = new_block();
  guard(binary(Op::eq, load(Type::i32, boxed(object)), cached(site, offsetof(LoxCache, shape), Type::i32)),
        slow);
  return slow;
}

Operand Translation::get_property(const Node& node) {
  const Operand object = evaluate(node[0]);
  move_to(node.last);
  const std::uint32_t site = add_site(image().name_number(node.last->name));
  const BlockId slow = guard_shape(object, site, lox_has_no_properties);
  const Value distance = resize(Type::i64, cached(site, offsetof(LoxCache, offset), Type::i32), false);
  const BlockId meeting = begin_slow_way(slow, {load(Type::i64, binary(Op::add, boxed(object), distance))});
  const bool may_bind = !image().program().properties.at(node.last->name).methods.empty();
  if (may_bind) save_roots();
  return {end_slow_way(meeting, {call_at(site, "get", {boxed(object)})})};
}

Operand Translation::set_property(const Node& node) {
  const std::size_t roots = root_count();
  const Operand object = evaluate(node[0][0]);
  hold(object);
  const Operand value = evaluate(node[1]);
  release(roots);
  move_to(node.last);

  const Value instance = boxed(object);
  const Value stored = boxed(value);
  const std::uint32_t site = add_site(image().name_number(node[0].last->name));
  const BlockId slow = guard_shape(object, site, lox_has_no_fields);
  const Value distance = resize(Type::i64, cached(site, offsetof(LoxCache, offset), Type::i32), false);
  store(instance, cached(site, offsetof(LoxCache, next_shape), Type::i32));
  store(binary(Op::add, instance, distance), stored);
  const BlockId meeting = begin_slow_way(slow, {});
  save_roots();
  call_at(site, "set", {instance, stored}, Type::none);
  end_slow_way(meeting, {});
  return value;
}

Operand Translation::bind_inherited(const Node& node) {
  const Value receiver = evaluate(node[0]).value;
  const Value superclass = evaluate(node[1]).value;
  move_to(node.last);
  save_roots();
  return {call_at(add_site(image().name_number(node.last->name)), "bind_super", {superclass, receiver}),
          Form::object};
}

// Calls. The callee keeps its own arguments alive, so they are released before the call itself.

Translation::Operands Translation::evaluate_arguments(const Node& call) {
  Operands arguments;
  for (const Node* argument : std::span(call.children).subspan(1))
    hold(arguments.emplace_back(evaluate(*argument)));
  move_to(call.last);
  return arguments;
}

Operand Translation::call_known(const Function& callee, Value self, const Operands& arguments) {
  std::vector<Value> values{callee_frame(callee.has_calls)};
  if (!callee.is_sealed || callee.has_environment()) values.push_back(self);
  for (std::size_t number = 0; number < arguments.size(); ++number) {
    const bool is_plain = callee.is_sealed && callee.parameters[number]->is_number;
    values.push_back(is_plain ? unboxed(arguments[number]) : boxed(arguments[number]));
  }
  const Value result = call(image().signature_of(callee), address_of(image().code_of(callee)), values);
  return {result, type_of(result) == Type::f64 ? Form::number
                  : callee.is_initialiser      ? Form::object
                                               : Form::any};
}

Operand Translation::call_code(Value code, Value self, const Operands& arguments) {
  std::vector<Value> values{callee_frame(true), self};
  for (const Operand argument : arguments) values.push_back(boxed(argument));
  return {call_with(code, values, Type::i64)};
}

Value Translation::prepared_receiver() {
  return load(Type::i64, address(image().in_program(offsetof(LoxProgram, receiver))));
}

Operand Translation::evaluate_call(const Node& call) {
  if (call[0].is(Kind::property)) return call_method(call);
  if (call[0].is(Kind::inherited)) return call_inherited(call);

  const std::size_t roots = root_count();
  const Operand callee = evaluate(call[0]);
  const Function* const function = known_function(call[0]);
  const Class* const declared = known_class(call[0]);
  const bool is_kept_by_data = (function || declared) && is_in_data(*call[0].variable);
  if (!is_kept_by_data) hold(callee);
  const Operands arguments = evaluate_arguments(call);

  if (function && function->parameters.size() == arguments.size()) {
    release(roots);
    return call_known(*function, callee.value, arguments);
  }
  const std::optional<const Function*> init = known_method(declared, image().program().init);
  if (init && (*init ? suits(*init, call) : arguments.empty())) {
    const Value instance = instantiate(callee.value);
    release(roots);
    return *init ? call_known(**init, instance, arguments) : Operand{instance, Form::object};
  }

  limit_unsaved_roots();
  require(is_object(callee), lox_is_not_callable);
  const Value object = boxed(callee);
  const auto count = static_cast<std::int64_t>(arguments.size());
  const BlockId slow = new_block();
  guard(binary(Op::eq, load(Type::i32, object), integer(Type::i32, lox_closure_tag + count)), slow);
  const BlockId meeting = begin_slow_way(slow, {load_at(object, offsetof(LoxClosure, code)), object});
  save_roots();
  const Value code = end_slow_way(
      meeting,
      {call_at(add_site(), "prepare_call", {object, integer(Type::i32, count)}), prepared_receiver()});
  release(roots);
  return call_code(code, result(code, 1), arguments);
}

Value Translation::instantiate(Value class_object) {
  limit_unsaved_roots();
  const Value family = load_at(class_object, offsetof(LoxClass, family));
  const Value list = load_at(family, offsetof(LoxFamily, free_cells));
  const Value cell = load(Type::i64, list);
  const BlockId slow = new_block();
  guard(cell, slow);
  store(list, load_at(cell, offsetof(LoxCell, next)));
  store(cell, load_at(family, offsetof(LoxFamily, empty_shape), Type::i32));
  store_at(cell, offsetof(LoxInstance, link), class_object);
  const BlockId meeting = begin_slow_way(slow, {cell});
  save_roots();
  return end_slow_way(meeting, {call_at(add_site(), "instantiate", {class_object})});
}

Operand Translation::call_method(const Node& call) {
  const std::size_t roots = root_count();
  const Operand object = evaluate(call[0][0]);
  hold(object);
  const Operands arguments = evaluate_arguments(call);
  const Name name = call[0].last->name;
  const Property& property = image().program().properties.at(name);
  const Value receiver = boxed(object);
  const bool has_one_meaning = !property.is_field && property.methods.size() == 1;
  const bool is_own = call[0][0].variable && call[0][0].variable == routine().receiver;
  if (has_one_meaning && is_own && suits(known_method(routine().method_of, name).value_or(nullptr), call)) {
    release(roots);
    return call_known(*property.methods[0], receiver, arguments);
  }

  const std::uint32_t site = add_site(image().name_number(name));
  const auto prepare = [&] {
    // A field may hold a class, whose call allocates.
    if (property.is_field) save_roots();
    const Value count = integer(Type::i32, static_cast<std::int64_t>(arguments.size()));
    return call_at(site, "prepare_method", {receiver, count});
  };

  const BlockId slow = guard_shape(object, site, lox_has_no_methods);
  if (has_one_meaning && property.methods[0]->parameters.size() == arguments.size()) {
    const BlockId meeting = begin_slow_way(slow, {});
    prepare();
    end_slow_way(meeting, {});
    release(roots);
    return call_known(*property.methods[0], receiver, arguments);
  }
  const BlockId meeting = begin_slow_way(slow, {cached(site, offsetof(LoxCache, code), Type::i64), receiver});
  const Value code = end_slow_way(meeting, {prepare(), property.is_field ? prepared_receiver() : receiver});
  release(roots);
  return call_code(code, result(code, 1), arguments);
}

Operand Translation::call_inherited(const Node& call) {
  const Node& inherited = call[0];
  const std::size_t roots = root_count();
  const Operand receiver = evaluate(inherited[0]);
  hold(receiver);
  // The receiver keeps it alive.
  const Value superclass = evaluate(inherited[1]).value;
  const Operands arguments = evaluate_arguments(call);
  release(roots);

  const Class* const declared = known_class(*inherited.declared_class->superclass);
  const Function* const method = known_method(declared, inherited.last->name).value_or(nullptr);
  if (suits(method, call)) return call_known(*method, receiver.value, arguments);
  const Value count = integer(Type::i32, static_cast<std::int64_t>(arguments.size()));
  const Value code =
      call_at(add_site(image().name_number(inherited.last->name)), "prepare_super", {superclass, count});
  return call_code(code, receiver.value, arguments);
}

}  // namespace tessera::lox
