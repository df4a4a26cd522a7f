#include "frontend/c/sema/declarations/functions.hpp"

namespace tessera::c {

bool Functions::begin(Declaration& declaration, const Token& next) {
  const Derivation* list = with_.declarators.parameter_list(declaration.declarator);
  if (!list) return false;
  const bool names_parameters = !list->has_prototype && !list->parameters.empty();
  if (next.kind != TokenKind::l_brace && !(names_parameters && is_word(next.kind))) return false;
  if (!scopes_.at_file_scope()) {
    shared_.diagnostics.fatal(next.location, "nested functions are not supported");
  }
  if (list->is_unspecified) error(list->location, "'[*]' may stand only in a prototype");

  parameter_list_ = *list;
  const Specifiers& specifiers = declaration.specifiers;
  const Declared declared = with_.declarators.apply(specifiers, declaration.declarator);
  with_.declarations.check_function(specifiers, declared);
  const auto role = list->has_prototype ? Externals::Role::definition : Externals::Role::old_style_definition;
  const GlobalId id = with_.externals.declare(specifiers, declared, role);
  globals_[id].is_defined = true;
  globals_[id].is_initialized = true;
  definition_ = {.global = id, .type = declared.type, .begin = kept_, .is_inline = specifiers.is_inline};
  return true;
}

void Functions::enter() {
  shared_.function = {.global = definition_.global, .is_inline = definition_.is_inline};
  prologue_ = {};
  for (const Binding& binding : with_.declarators.bindings(parameter_list_)) scopes_.bind(binding);
  for (const LocalId parameter : with_.declarators.parameters(parameter_list_)) {
    definition_.parameters.push_back(parameter);
  }
}

void Functions::add_to_prologue(ExprId expression) {
  if (expression == ExprId::none) return;
  const stmt::Evaluate node{build_.convert(expression, void_type)};
  with_.statements.append(prologue_, with_.statements.add(Location::none, node));
}

void Functions::declare_old_style_parameter(Specifiers& specifiers, const Declarator& declarator) {
  const Declared declared = with_.declarators.apply_to_parameter(specifiers, declarator);
  parameter_list_.expression = build_.after(parameter_list_.expression, declared.setup);
  for (const LocalId id : definition_.parameters) {
    Local& parameter = tree_.locals[id];
    if (parameter.name != declared.name) continue;
    parameter.type = declared.type;
    parameter.location = declared.location;
    parameter.is_register = specifiers.storage == StorageClass::in_register;
    return declare_name(declared.name, declared.location, id);
  }
  error(declared.location, "'{}' is declared as a parameter, but there is no such parameter",
        {declared.name});
}

/// The type in which an old-style parameter arrives: promoted, unless an earlier prototype says otherwise.
Type Functions::incoming_type(const Local& parameter, std::size_t position) const {
  const Type promoted = types_.promoted_argument(parameter.type);
  const Type declared = globals_[definition_.global].type;
  if (position >= types_[declared].length) return promoted;
  const Type expected = types_.parameter(declared, position);
  if (compatible(types_, expected, promoted) || compatible(types_, expected, parameter.type.plain())) {
    return expected;
  }
  error(parameter.location, "parameter '{}' does not match the prototype, where it is '{}'",
        {parameter.name, expected});
  return promoted;
}

void Functions::receive_old_style_parameters() {
  Global& function = globals_[definition_.global];
  std::vector<Type> incoming_types;
  for (LocalId& id : definition_.parameters) {
    const Local parameter = tree_[id];
    if (!scopes_.find_in_innermost(parameter.name)) {
      if (shared_.standard.year >= 1999) {
        warning(parameter.location, "the type of '{}' defaults to 'int'", {parameter.name}, "implicit-int");
      }
      declare_name(parameter.name, parameter.location, id);
    }
    const Type incoming = incoming_type(parameter, incoming_types.size());
    incoming_types.push_back(incoming);
    if (types_[incoming].scalar == types_[parameter.type].scalar) continue;
    const ExprId target = build_.local(id, parameter.location);
    id = build_.temporary(incoming);
    const ExprId value = build_.convert(build_.local(id, parameter.location), parameter.type);
    add_to_prologue(build_.assign(target, value, parameter.location));
  }

  const TypeInfo declared = types_[function.type];
  if (declared.has_prototype && declared.length != incoming_types.size()) {
    error(function.location, "the number of parameters of '{}' does not match its prototype",
          {function.name});
  }
  definition_.type = types_.function({declared.base, incoming_types, true, declared.is_variadic});
  function.old_style_type = definition_.type;
}

void Functions::begin_body() {
  if (!parameter_list_.has_prototype) receive_old_style_parameters();
  add_to_prologue(parameter_list_.expression);
  const Type result = types_[definition_.type].base;
  if (!result.is(void_type)) {
    with_.calls.require_passable(result, globals_[definition_.global].location, "the result");
  }
  for (const LocalId id : definition_.parameters) {
    Local& parameter = tree_.locals[id];
    if (!with_.calls.require_passable(parameter.type, parameter.location, "the parameter")) {
      parameter.type = error_type;
    }
  }
}

void Functions::finish(List<StmtId> items, const Token& next) {
  definition_.closing_brace = next.location;
  definition_.body = with_.statements.block(tree_.items.join(prologue_, items));
  with_.jumps.finish_function(definition_.begin.labels);
  definition_.end = tree_.mark();
  definition_.calls_returns_twice = shared_.function.calls_returns_twice;
  definition_.assembly = shared_.function.assembly;
  if (definition_.is_inline) kept_ = definition_.end;
  if (shared_.diagnostics.has_errors()) return;
  with_.sink.take(definition_);
  const Global& function = globals_[definition_.global];
  if (function.inlining.is_forced && function.is_inline_only()) emit_private_copy();
}

/// A body that must be inlined may be defined nowhere else, so calls go to a copy that only this unit sees.
void Functions::emit_private_copy() {
  Global copy = globals_[definition_.global];
  copy.linkage = Linkage::none;
  const GlobalId id = globals_.add(std::move(copy));
  globals_[definition_.global].inlining.private_copy = id;
  definition_.global = id;
  with_.sink.take(definition_);
}

void Functions::recycle() {
  if (shared_.diagnostics.has_errors()) kept_ = tree_.mark();
  tree_.rewind(kept_);
  with_.declarators.forget();
  with_.records.forget();
}

}  // namespace tessera::c
