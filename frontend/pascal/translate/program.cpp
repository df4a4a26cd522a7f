// The required names, the program's heading, and `main`.
#include <numbers>
#include <set>

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

void declare_required(Translation& t) {
  const Types& types = t.types;
  for (const Type* type : {types.integer, types.boolean, types.character, types.real, types.text})
    t.scopes.declare(type->name, type);
  const auto constant = [&](std::string_view name, Constant value) {
    t.scopes.declare(name, &t.constants.emplace_back(std::move(value)));
  };
  constant("false", {types.boolean, 0});
  constant("true", {types.boolean, 1});
  constant("maxint", {types.integer, integer_range.high, integer_range.high});
  for (const auto& routines :
       {standard_functions(), standard_procedures(), file_routines(), string_routines()}) {
    for (const StandardRoutine& routine : routines) {
      if (!routine.is_extension || !t.is_strict) t.scopes.declare(routine.name, &routine);
    }
  }
  if (t.is_strict) return;
  t.scopes.declare("string", types.string);
  t.scopes.declare("longint", types.integer);
  t.scopes.declare("double", types.real);
  t.scopes.declare("byte", t.types.ordinal_of(types.integer, byte_range));
  constant("pi", {types.real, 0, std::numbers::pi});
}

/// Declares `input` and `output`, and gives the other parameters.
std::vector<const Node*> open_heading(Translation& t, Routine& program, Nodes parameters) {
  const auto add_standard_file = [&](std::string_view name) {
    Variable*& file = name == "input" ? t.input : t.output;
    if (file == nullptr) file = t.add_variable(t.types.text, program, nullptr);
    t.scopes.declare(name, file);
  };
  if (!t.is_strict) {
    add_standard_file("input");
    add_standard_file("output");
  }
  t.scopes.open();
  std::vector<const Node*> others;
  std::set<Name> seen;
  for (const Node& parameter : parameters) {
    if (!seen.insert(parameter.token->name).second)
      fail(parameter, "'{}' is already in the heading", parameter.text());
    const std::string_view name = t.names.text(parameter.token->name);
    if (name == "input" || name == "output") {
      add_standard_file(name);
    } else {
      others.push_back(&parameter);
    }
  }
  return others;
}

void bind_files(Translation& t, std::span<const Node* const> parameters) {
  Emitter& out = t.out;
  if (t.input != nullptr) out.call_runtime("bind_input", {place_of(t, *t.input).address});
  if (t.output != nullptr) out.call_runtime("bind_output", {place_of(t, *t.output).address});
  int position = 0;
  for (const Node* const name : parameters) {
    const Entity entity = t.scopes.find_here(name->token->name).value_or(Entity());
    Variable* const* const variable = std::get_if<Variable*>(&entity);
    if (variable == nullptr) fail(*name, "the program does not declare a variable '{}'", name->text());
    if (!(*variable)->type->is(Type::file)) continue;
    out.call_runtime("bind_argument",
                     {place_of(t, **variable).address, out.address_of_bytes(std::string(name->text())),
                      out.number(++position)});
  }
}

}  // namespace

void translate_program(Translation& t, const Node& program, const std::string& source_name) {
  Emitter& out = t.out;
  const bool has_heading = program.size == 2;
  if (!has_heading) t.require_extensions(program, "programs without a heading");
  const Node& name = has_heading ? program[0][0] : program;
  Routine& routine = t.routines.emplace_back(
      Routine{name.token, nullptr, has_heading ? std::string(t.names.text(name.token->name)) : "program"});
  routine.symbol = out.module().symbols.add({"main", ir::SymbolKind::function, ir::Linkage::external});

  t.scopes.open();
  declare_required(t);
  const std::vector<const Node*> parameters =
      open_heading(t, routine, has_heading ? program[0].all_but_first() : Nodes());
  declare_all(t, routine, program.last());

  const auto start = [&] {
    out.call_runtime("start", {out.address_of_bytes(source_name), out.parameter(0), out.parameter(1)});
    bind_files(t, parameters);
  };
  const auto finish = [&] {
    out.call_runtime("halt", {out.number(0)});
    out.trap();
  };
  const ir::Type c_int = out.module().layout.c_int;
  translate_function(
      t, {routine, {{{c_int}, {out.pointer_type()}}, {{c_int}}}, program.last().last(), {}, start, finish});
}

}  // namespace tessera::pascal
