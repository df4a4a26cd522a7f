#include "frontend/c/sema/declarations/declarations.hpp"

#include <algorithm>

namespace tessera::c {

void Declarations::declare_nothing(Declaration& declaration) {
  const Specifiers& specifiers = declaration.specifiers;
  if (specifiers.is_inline) error(specifiers.location, "'inline' stands in an empty declaration");
  const bool is_attribute_statement =
      specifiers.keywords == 0 && specifiers.attributes.has(Attributes::present);
  if ((!specifiers.has_tag || specifiers.is_untagged_record) && !is_attribute_statement) {
    warning(specifiers.location, "the declaration declares nothing");
  }
}

void Declarations::declare(Declaration& declaration) {
  if (declaration.specifiers.is_inferred) {
    error(declaration.declarator.location, "'__auto_type' needs an initializer");
  }
  introduce(declaration, false);
  start_lifetime(declaration);
}

void Declarations::begin_initialized(Declaration& declaration) {
  with_.initializers.begin(introduce(declaration, true), declaration.declarator.location);
}

void Declarations::finish_initialized(Declaration& declaration) {
  const ExprId object = with_.initializers.finish();
  start_lifetime(declaration);
  if (!tree_[object].is<expr::Initialize>()) return;
  run(declaration, stmt::Evaluate{build_.add(void_type, location_of(object), expr::Cast{object})});
}

void Declarations::declare_inferred(Declaration& declaration, ExprId value) {
  value = with_.conversions.value(value);
  Specifiers& specifiers = declaration.specifiers;
  if (!specifiers.type.is_error()) {
    error(declaration.declarator.location, "'__auto_type' takes only one declarator");
  }
  specifiers.type = type_of(value).plain().qualified(specifiers.qualifiers);
  begin_initialized(declaration);
  with_.initializers.add_value(value);
  finish_initialized(declaration);
}

void Declarations::run(Declaration& declaration, const Stmt::Node& node) {
  with_.statements.append(declaration.statements,
                          with_.statements.add(declaration.declarator.location, node));
}

/// Also has the sizes of its variable-length arrays worked out.
Declared Declarations::apply_declarator(Declaration& declaration) {
  Declared declared = with_.declarators.apply(declaration.specifiers, declaration.declarator);
  declaration.specifiers.setup = ExprId::none;
  if (declared.setup != ExprId::none) {
    run(declaration, stmt::Evaluate{build_.convert(declared.setup, void_type)});
  }
  if (!types_[declared.type].is_variably_modified) return declared;
  if (scopes_.at_file_scope()) {
    error(declared.location, "'{}' has a variably modified type at file scope", {declared.name});
    declared.type = error_type;
  } else {
    with_.jumps.enter_region(declared.name, LocalId::none);
  }
  return declared;
}

InitializedObject Declarations::introduce(Declaration& declaration, bool has_initializer) {
  const Specifiers& specifiers = declaration.specifiers;
  const Declared declared = apply_declarator(declaration);
  const bool is_automatic =
      !scopes_.at_file_scope() && !types_[declared.type].is_function() &&
      (specifiers.storage == StorageClass::none || specifiers.storage >= StorageClass::automatic);
  if (!is_automatic) with_.declarators.attributes().ignore_cleanup(declared);
  if (is_automatic || specifiers.storage == StorageClass::type_definition)
    with_.declarators.attributes().refuse_linking(declared);
  if (specifiers.storage == StorageClass::type_definition) {
    define_type(specifiers, declared);
  } else if (types_[declared.type].is_function()) {
    check_function(specifiers, declared);
    with_.externals.declare(specifiers, declared, Externals::Role::declaration);
  } else {
    return introduce_object(declaration, declared, has_initializer);
  }
  if (has_initializer) {
    error(declared.location, "'{}' is not an object, and cannot be initialized", {declared.name});
  }
  return {};
}

InitializedObject Declarations::introduce_object(Declaration& declaration, Declared declared,
                                                 bool has_initializer) {
  const Specifiers& specifiers = declaration.specifiers;
  if (!check_object(specifiers, declared, has_initializer)) declared.type = error_type;
  if (scopes_.at_file_scope() || specifiers.storage == StorageClass::external) {
    return {.global = declare_external(specifiers, declared, has_initializer)};
  }
  if (declared.attributes.has(Attributes::weak)) {
    error(declared.location, "weak symbol '{}' must have external linkage", {declared.name});
  }
  if (declared.assembler_name != ExprId::none) {
    error(declared.location, "an assembler name on local variable '{}' is not supported", {declared.name});
  }
  if (declared.attributes.linking.alias != no_name && specifiers.storage == StorageClass::lasting) {
    error(declared.location, "local variable '{}' cannot be an alias", {declared.name});
  }
  if (specifiers.storage == StorageClass::lasting) return {.global = define_static(specifiers, declared)};
  return {.local = define_automatic(declaration, declared)};
}

void Declarations::check_function(const Specifiers& specifiers, const Declared& declared) const {
  const StorageClass storage = specifiers.storage;
  const bool is_allowed = storage == StorageClass::none || storage == StorageClass::external ||
                          (storage == StorageClass::lasting && scopes_.at_file_scope());
  if (!is_allowed || specifiers.is_thread_local) {
    error(declared.location, "invalid storage class for function '{}'", {declared.name});
  }
  if (specifiers.alignment != 0) {
    error(declared.location, "'_Alignas' is applied to function '{}'", {declared.name});
  }
  if (types_[declared.type].is_variably_modified) {
    error(declared.location, "function '{}' has a variably modified type", {declared.name});
  }
}

void Declarations::define_type(const Specifiers& specifiers, const Declared& declared) {
  if (specifiers.alignment != 0) {
    error(declared.location, "'_Alignas' is applied to typedef '{}'", {declared.name});
  }
  if (specifiers.is_thread_local) error(declared.location, "typedef '{}' is thread-local", {declared.name});
  const Attributes& attributes = declared.attributes;
  if (attributes.has(Attributes::transparent_union)) {
    with_.records.make_transparent(declared.type, declared.location);
  }
  const Type type = attributes.alignment != 0 ? declared.type.aligned(attributes.alignment) : declared.type;

  Binding* previous = scopes_.find_in_innermost(declared.name);
  const Type* known = previous ? previous->as<Type>() : nullptr;
  if (!known || types_[type].is_variably_modified) {
    return declare_name(declared.name, declared.location, type);
  }
  const bool is_predeclared = previous->location == Location::none;
  const bool is_same =
      compatible(types_, *known, type) && types_[*known].is_complete == types_[type].is_complete;
  if (!is_same && !is_predeclared) {
    clash(declared.location, "conflicting types for '{}'", declared.name, previous->location);
  }
  if (is_predeclared || type.own_alignment() != 0) previous->meaning = type;
}

bool Declarations::check_object(const Specifiers& specifiers, const Declared& declared,
                                bool has_initializer) const {
  const auto refuse = [&](std::string_view format) {
    error(declared.location, format, {declared.name});
    return false;
  };
  const TypeInfo& type = types_[declared.type];
  const bool is_extern = specifiers.storage == StorageClass::external;
  const bool is_static = specifiers.storage == StorageClass::lasting;
  const bool is_register = specifiers.storage == StorageClass::in_register;
  if (scopes_.at_file_scope() && (is_register || specifiers.storage == StorageClass::automatic)) {
    return refuse("'{}' is declared 'auto' or 'register' at file scope");
  }
  if (specifiers.is_thread_local && !is_extern && !is_static && !scopes_.at_file_scope()) {
    return refuse("thread-local '{}' must be 'static' or 'extern' inside a function");
  }
  if (is_extern && has_initializer && !scopes_.at_file_scope()) {
    return refuse("'{}' has both 'extern' and an initializer");
  }
  if ((is_extern && type.is_variably_modified) || (is_static && type.is_variable_length)) {
    return refuse("the size of '{}' is not constant, though its storage is static");
  }
  if (is_register && specifiers.alignment != 0) {
    return refuse("'_Alignas' is applied to register variable '{}'");
  }
  if (specifiers.is_inline) warning(declared.location, "variable '{}' is declared 'inline'", {declared.name});

  const bool is_tentative = scopes_.at_file_scope() && !type.is_void();
  if (type.is_complete || has_initializer || is_extern || is_tentative) return true;
  error(declared.location, "'{}' has incomplete type '{}'", {declared.name, declared.type});
  return false;
}

GlobalId Declarations::declare_external(const Specifiers& specifiers, const Declared& declared,
                                        bool has_initializer) {
  const auto role = has_initializer ? Externals::Role::definition : Externals::Role::declaration;
  const GlobalId id = with_.externals.declare(specifiers, declared, role);
  Global& global = globals_[id];
  global.is_defined |= has_initializer || specifiers.storage != StorageClass::external;
  global.requested_alignment = std::max({global.requested_alignment, declared.type.own_alignment(),
                                         with_.declarators.requested_alignment(specifiers, declared)});
  return id;
}

GlobalId Declarations::define_static(const Specifiers& specifiers, const Declared& declared) {
  const GlobalId id =
      globals_.add({.is_defined = true,
                    .is_kept = declared.attributes.has(Attributes::used),
                    .is_thread_local = specifiers.is_thread_local,
                    .name = declared.name,
                    .type = declared.type,
                    .location = declared.location,
                    .requested_alignment = with_.declarators.requested_alignment(specifiers, declared),
                    .linking = {.section = declared.attributes.linking.section}});
  declare_name(declared.name, declared.location, id);
  return id;
}

LocalId Declarations::define_automatic(Declaration& declaration, const Declared& declared) {
  const Specifiers& specifiers = declaration.specifiers;
  const LocalId id =
      tree_.locals.add({.type = declared.type,
                        .name = declared.name,
                        .location = declared.location,
                        .requested_alignment = with_.declarators.requested_alignment(specifiers, declared),
                        .is_register = specifiers.storage == StorageClass::in_register});
  declare_name(declared.name, declared.location, id);
  if (types_[declared.type].is_variable_length) {
    const LocalId saved_stack = build_.temporary(types_.pointer_to(void_type));
    with_.jumps.enter_region(declared.name, saved_stack);
    run(declaration, stmt::Allocate{id, saved_stack});
  }
  if (declared.attributes.cleanup != GlobalId::none) declaration.cleanup = {id, declared.attributes.cleanup};
  return id;
}

/// A variable's cleanup is due only once the variable is initialised.
void Declarations::start_lifetime(Declaration& declaration) {
  const auto [id, function] = std::exchange(declaration.cleanup, {});
  if (function == GlobalId::none) return;
  const Local variable = tree_[id];
  const Token place{.location = variable.location};
  const ExprId address =
      build_.address_of(build_.local(id, place.location), types_.pointer_to(variable.type), place.location);
  const ExprId call =
      with_.calls.call(build_.global(function, place.location), place, tree_.arguments.single(address));
  with_.jumps.enter_region(variable.name, LocalId::none,
                           with_.statements.add(Location::none, stmt::Evaluate{call}));
}

void Declarations::add_loop_declaration(List<StmtId>& items, const Declaration& declaration) {
  for (const Binding& binding : scopes_.innermost()) {
    if (binding.as<LocalId>()) continue;
    error(binding.location, "a 'for' loop may declare only automatic variables, which '{}' is not",
          {binding.name});
  }
  with_.statements.append_declaration(items, declaration);
}

void Declarations::assert_statically(const Token& keyword, ExprId condition, ExprId message) {
  if (integer_constant(condition, "the condition of a static assertion") != 0) return;
  if (message == ExprId::none) {
    error(keyword.location, "static assertion failed");
  } else {
    error(keyword.location, "static assertion failed: {}",
          {build_.string_of(message)->image.bytes().c_str()});
  }
}

}  // namespace tessera::c
