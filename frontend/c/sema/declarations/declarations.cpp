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
  if (declaration.specifiers.is_inferred)
    error(declaration.declarator.location, "'__auto_type' needs an initializer");
  introduce(declaration, false);
}

void Declarations::begin_initialized(Declaration& declaration) {
  with_.initializers.begin(introduce(declaration, true), declaration.declarator.location);
}

void Declarations::finish_initialized(Declaration& declaration) {
  const ExprId object = with_.initializers.finish();
  if (!tree_[object].is<expr::Initialize>()) return;
  run(declaration, stmt::Evaluate{build_.add(void_type, location_of(object), expr::Cast{object})});
}

void Declarations::declare_inferred(Declaration& declaration, ExprId value) {
  value = with_.conversions.value(value);
  Specifiers& specifiers = declaration.specifiers;
  if (!specifiers.type.is_error())
    error(declaration.declarator.location, "'__auto_type' takes only one declarator");
  specifiers.type = type_of(value).plain().qualified(specifiers.qualifiers);
  begin_initialized(declaration);
  with_.initializers.add_value(value);
  finish_initialized(declaration);
}

void Declarations::run(Declaration& declaration, const Stmt::Node& node) {
  with_.statements.append(declaration.statements,
                          with_.statements.add(declaration.declarator.location, node));
}

InitializedObject Declarations::introduce(Declaration& declaration, bool has_initializer) {
  const Specifiers& specifiers = declaration.specifiers;
  Declared declared = with_.declarators.apply(specifiers, declaration.declarator);
  declaration.specifiers.setup = ExprId::none;
  if (types_[declared.type].is_variably_modified && scopes_.at_file_scope()) {
    error(declared.location, "'{}' has a variably modified type at file scope", {declared.name});
    declared.type = error_type;
  }
  if (declared.setup != ExprId::none)
    run(declaration, stmt::Evaluate{build_.convert(declared.setup, void_type)});
  if (types_[declared.type].is_variably_modified) with_.jumps.enter_region(declared.name, LocalId::none);

  const bool is_typedef = specifiers.storage == StorageClass::type_definition;
  if (is_typedef || types_[declared.type].is_function()) {
    if (has_initializer)
      error(declared.location, "'{}' is not an object, and cannot be initialized", {declared.name});
    if (is_typedef) {
      define_type(specifiers, declared);
    } else {
      check_function(specifiers, declared);
      with_.externals.declare(specifiers, declared, Externals::Role::declaration);
    }
    return {};
  }

  declared.type = checked_object_type(specifiers, declared, has_initializer);
  if (scopes_.at_file_scope() || specifiers.storage == StorageClass::external) {
    return {.global = declare_external(specifiers, declared, has_initializer)};
  }
  if (declared.attributes.has(Attributes::weak)) {
    error(declared.location, "weak symbol '{}' must have external linkage", {declared.name});
  }
  if (declared.assembler_name != ExprId::none) {
    error(declared.location, "an assembler name on local variable '{}' is not supported", {declared.name});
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
  if (specifiers.alignment != 0)
    error(declared.location, "'_Alignas' is applied to function '{}'", {declared.name});
  if (types_[declared.type].is_variably_modified) {
    error(declared.location, "function '{}' has a variably modified type", {declared.name});
  }
}

void Declarations::define_type(const Specifiers& specifiers, const Declared& declared) {
  if (specifiers.alignment != 0)
    error(declared.location, "'_Alignas' is applied to typedef '{}'", {declared.name});
  if (specifiers.is_thread_local) error(declared.location, "typedef '{}' is thread-local", {declared.name});
  const Attributes& attributes = declared.attributes;
  if (attributes.has(Attributes::transparent_union))
    with_.records.make_transparent(declared.type, declared.location);
  const Type type = attributes.alignment != 0 ? declared.type.aligned(attributes.alignment) : declared.type;

  Binding* previous = scopes_.find_in_innermost(declared.name);
  const Type* known = previous ? previous->as<Type>() : nullptr;
  if (!known || types_[type].is_variably_modified)
    return declare_name(declared.name, declared.location, type);
  const bool is_predeclared = previous->location == Location::none;
  const bool is_same =
      compatible(types_, *known, type) && types_[*known].is_complete == types_[type].is_complete;
  if (!is_same && !is_predeclared)
    clash(declared.location, "conflicting types for '{}'", declared.name, previous->location);
  if (is_predeclared || type.own_alignment() != 0) previous->meaning = type;
}

Type Declarations::checked_object_type(const Specifiers& specifiers, const Declared& declared,
                                       bool has_initializer) const {
  const StorageClass storage = specifiers.storage;
  const TypeInfo& type = types_[declared.type];
  const bool may_stay_incomplete =
      storage == StorageClass::external || (scopes_.at_file_scope() && !type.is_void());
  const char* fault = nullptr;
  if (scopes_.at_file_scope() &&
      (storage == StorageClass::automatic || storage == StorageClass::in_register)) {
    fault = "'{}' is declared 'auto' or 'register' at file scope";
  } else if (specifiers.is_thread_local && (storage != StorageClass::external || has_initializer)) {
    fault = "'{}' is thread-local, and thread-local variables are not supported";
  } else if (storage == StorageClass::external && has_initializer && !scopes_.at_file_scope()) {
    fault = "'{}' has both 'extern' and an initializer";
  } else if (storage == StorageClass::external
                 ? type.is_variably_modified
                 : storage == StorageClass::lasting && type.is_variable_length) {
    fault = "the size of '{}' is not constant, though its storage is static";
  } else if (storage == StorageClass::in_register && specifiers.alignment != 0) {
    fault = "'_Alignas' is applied to register variable '{}'";
  } else if (!type.is_complete && !has_initializer && !may_stay_incomplete) {
    fault = "'{}' has incomplete type '{}'";
    error(declared.location, fault, {declared.name, declared.type});
    return error_type;
  }
  if (fault) error(declared.location, fault, {declared.name});
  if (specifiers.is_inline) warning(declared.location, "variable '{}' is declared 'inline'", {declared.name});
  return fault ? error_type : declared.type;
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
                    .name = declared.name,
                    .type = declared.type,
                    .location = declared.location,
                    .requested_alignment = with_.declarators.requested_alignment(specifiers, declared)});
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
  return id;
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
