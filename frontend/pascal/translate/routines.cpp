// The code that starts and ends a routine.
//
// Control comes back to a `landing` by a way that the optimiser does not see. So a routine that inner ones
// jump to keeps all its variables in its frame, and calls its statements as a function of their own.
#include <algorithm>

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

constexpr std::uint32_t frame_alignment = 8;

/// A body's own token is that of its first statement.
std::uint32_t line_of_begin(const Node& body) {
  return body.token[-1].line;
}

void clear(Translation& t, Variable& variable) {
  const Type* const type = variable.type;
  if (variable.home == Variable::global) return;
  if (type->is_scalar()) {
    write_home(t, variable, t.out.constant(t.out.value_type(type), {}));
  } else if (type->needs_clearing || type->is(Type::set)) {
    const bool is_string = type->is(Type::string);
    t.out.zero_memory(place_of(t, variable).address, t.out.word(is_string ? 1 : type->size), type->alignment);
  }
}

void copy_in(Translation& t, Variable& parameter, Value source) {
  const Type* const type = parameter.type;
  if (type->is(Type::string))
    return assign_string(t, place_of(t, parameter), text_of(t, Operand{type, source}));
  const Value size = size_of(t, type);
  if (type->is_conformant()) write_home(t, parameter, t.out.allocate(size, type->alignment));
  t.out.copy_memory(place_of(t, parameter).address, source, size, type->alignment);
}

void enter(Translation& t, const Parameters& parameters) {
  Routine& routine = *t.routine;
  Emitter& out = t.out;
  for (Variable* const variable : routine.variables)
    (routine.landing != nullptr ? share : settle)(t, *variable);
  t.link = routine.takes_link() ? out.parameter(parameters.size()) : Value::none;
  t.frame = Value::none;
  if (routine.has_routines && !routine.is_program()) {
    t.frame = out.address_of(out.new_slot(routine.frame_size, frame_alignment));
    if (routine.takes_link()) out.store(t.frame, t.link);
  }

  // The bounds come first, since they give the sizes of the copies.
  for (std::size_t position = 0; position < parameters.size(); ++position) {
    if (!parameters[position]->is_copied) write_home(t, *parameters[position], out.parameter(position));
  }
  for (std::size_t position = 0; position < parameters.size(); ++position) {
    if (parameters[position]->is_copied) copy_in(t, *parameters[position], out.parameter(position));
  }
  for (Variable* const variable : routine.variables) {
    if (!variable->is_parameter || variable == routine.result) clear(t, *variable);
  }
}

/// Of the statements of a routine that has a landing: where to start, and the routine's frame.
ir::Signature resumable_signature(const Translation& t) {
  return {{{t.out.pointer_type()}, {t.out.pointer_type(), ir::Passing::static_link}}};
}

void translate_resumable(Translation& t, ir::SymbolId symbol, const Node& body) {
  t.out.begin(symbol, resumable_signature(t));
  t.out.mark_line(line_of_begin(body));
  t.frame = t.out.parameter(1);
  t.link = t.routine->takes_link() ? t.out.load(t.out.pointer_type(), t.frame) : Value::none;
  translate_body(t, body, t.out.parameter(0));
  t.out.ret();
  t.out.end();
}

}  // namespace

void translate_function(Translation& t, const RoutineCode& code) {
  Routine& routine = code.routine;
  Emitter& out = t.out;
  t.routine = &routine;
  out.begin(routine.symbol, code.signature);
  out.move_to(code.body);
  out.mark_line(line_of_begin(code.body));
  enter(t, code.parameters);
  code.start();
  ir::SymbolId resumable = ir::SymbolId::none;
  if (routine.landing == nullptr) {
    translate_body(t, code.body, Value::none);
  } else {
    resumable = out.module().symbols.add({routine.path + ".begin", ir::SymbolKind::function});
    const Value resumption = out.landing(place_of(t, *routine.landing).address);
    const std::array arguments{resumption, routine.is_program() ? out.word(0) : t.frame};
    out.call(out.module().signatures.intern(resumable_signature(t)), out.address_of(resumable), arguments);
  }
  code.finish();
  out.end();
  if (routine.landing != nullptr) translate_resumable(t, resumable, code.body);
}

void translate_routine(Translation& t, Routine& routine, const Node& body, const Parameters& parameters) {
  const auto finish = [&] {
    for (Variable* const variable : routine.variables) {
      if (variable->type->has_files && !variable->is_parameter)
        t.out.call_runtime("close_files", {place_of(t, *variable).address, t.out.word(variable->type->size)});
    }
    if (routine.result == nullptr || routine.result->is_reference) return t.out.ret();
    t.out.ret(read_home(t, *routine.result));
  };
  translate_function(t, {routine, signature_of(t, *routine.heading, routine.takes_link(), false), body,
                         parameters, [] {}, finish});
}

}  // namespace tessera::pascal
