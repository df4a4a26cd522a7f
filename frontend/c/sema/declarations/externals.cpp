#include "frontend/c/sema/declarations/externals.hpp"

#include "frontend/c/sema/builtins/library.hpp"
#include "ir/names.hpp"

namespace tessera::c {
namespace {

/// Under the GNU rules, a real definition may follow an `extern inline` one.
bool is_replaceable(const Global& global) {
  return global.inlining.follows_gnu_rules && global.is_inline_only();
}

}  // namespace

GlobalId Externals::create(Name name, Name symbol, Type type, Location location) {
  const bool is_function = types_[type].is_function();
  return by_name_[name] = globals_.add(
             {.kind = is_function ? GlobalKind::function : GlobalKind::object,
              .linkage = Linkage::external,
              .returns_twice = is_function && ir::library_function_returns_twice(text_of(symbol)),
              .name = name,
              .symbol = symbol,
              .type = type,
              .location = location});
}

void Externals::bind(Name name, Location location, GlobalId id) {
  const Binding* known = scopes_.find_in_innermost(name);
  if (!known || !known->as<GlobalId>() || *known->as<GlobalId>() != id) declare_name(name, location, id);
}

Linkage Externals::linkage_of(const Specifiers& specifiers, const Declared& declared,
                              const Global* previous) const {
  if (specifiers.storage == StorageClass::lasting) return Linkage::internal;
  const bool follows_previous =
      specifiers.storage == StorageClass::external || types_[declared.type].is_function();
  return follows_previous && previous ? previous->linkage : Linkage::external;
}

GlobalId Externals::declare(const Specifiers& specifiers, const Declared& declared, Role role) {
  GlobalId id = by_name_[declared.name];
  if (id == GlobalId::none || !merge(globals_[id], specifiers, declared, role)) {
    const bool has_clashed = id != GlobalId::none;
    id = create(declared.name, declared.name, declared.type, declared.location);
    globals_[id].linkage = linkage_of(specifiers, declared, nullptr);
    globals_[id].is_thread_local = specifiers.is_thread_local;
    if (has_clashed) scopes_.bind({.name = declared.name, .location = declared.location, .meaning = id});
  }
  bind(declared.name, declared.location, id);

  Global& global = globals_[id];
  add_attributes(global, declared);
  if (global.kind == GlobalKind::function) add_inlining(global, specifiers, declared, role);
  if (role != Role::declaration) global.location = declared.location;
  return id;
}

bool Externals::merge(Global& global, const Specifiers& specifiers, const Declared& declared, Role role) {
  const auto refuse = [&](std::string_view format) {
    clash(declared.location, format, declared.name, global.location);
    return false;
  };
  if (declared.type.is_error() || global.type.is_error()) return false;
  if (types_[declared.type].is_function() != (global.kind == GlobalKind::function)) {
    return refuse("'{}' is redeclared as a different kind of symbol");
  }
  if (role != Role::declaration && global.is_initialized) {
    const bool replaces =
        is_replaceable(global) && !(specifiers.is_inline && specifiers.storage == StorageClass::external);
    if (!replaces) return refuse("redefinition of '{}'");
  }
  if (!merge_type(global, declared, role)) return false;
  if (specifiers.is_thread_local != global.is_thread_local) {
    return refuse("the declarations of '{}' disagree on whether it is thread-local");
  }
  const Linkage linkage = linkage_of(specifiers, declared, &global);
  if (linkage != global.linkage && !(global.is_defined && is_replaceable(global))) {
    return refuse(linkage == Linkage::internal ? "a static declaration of '{}' follows a non-static one"
                                               : "a non-static declaration of '{}' follows a static one");
  }
  global.linkage = linkage;
  global.is_implicit = false;
  return true;
}

bool Externals::merge_type(Global& global, const Declared& declared, Role role) {
  // The parameters of an old-style definition are compared when they are known.
  if (role == Role::old_style_definition &&
      compatible(types_, types_[global.type].base, types_[declared.type].base)) {
    if (global.is_implicit) global.type = declared.type;
    return true;
  }
  const bool fits_definition =
      !types_[declared.type].has_prototype || compatible(types_, global.old_style_type, declared.type);
  if (compatible(types_, global.type, declared.type) && fits_definition) {
    global.type = composite(types_, global.type, declared.type);
    return true;
  }
  if (global.is_implicit && (types_[global.type].has_prototype || types_[declared.type].base.is(void_type))) {
    warning(declared.location, "the type of '{}' conflicts with its implicit declaration", {declared.name});
    global.type = declared.type;
    return true;
  }
  error(declared.location, "conflicting types for '{}': '{}'", {declared.name, declared.type});
  note(global.location, "'{}' was declared here as '{}'", {declared.name, global.type});
  return false;
}

void Externals::add_attributes(Global& global, const Declared& declared) const {
  const Attributes& attributes = declared.attributes;
  global.is_weak |= attributes.has(Attributes::weak);
  global.is_hidden |= attributes.has(Attributes::hidden);
  global.is_kept |= attributes.has(Attributes::used);
  global.never_returns |= attributes.has(Attributes::noreturn) && global.kind == GlobalKind::function;
  global.returns_twice |= attributes.has(Attributes::returns_twice);
  if (attributes.has(Attributes::weak) && global.linkage != Linkage::external) {
    error(declared.location, "weak symbol '{}' must have external linkage", {declared.name});
  }
  if (attributes.alignment > 1 && global.kind == GlobalKind::function) {
    error(declared.location, "attribute 'aligned' is not supported on a function");
  }
  if (declared.assembler_name != ExprId::none) rename(global, declared);
}

Name Externals::assembler_name(ExprId string) const {
  const std::string_view text = build_.string_of(string)->image.bytes().c_str();
  if (text.empty() || !info_of(string).base.is(char_type)) {
    error(location_of(string), "an assembler name must be a plain string that is not empty");
  }
  return shared_.program.names.intern(text);
}

void Externals::rename(Global& global, const Declared& declared) const {
  const Name symbol = assembler_name(declared.assembler_name);
  if (symbol == global.symbol) return;
  if (global.symbol != global.name) {
    warning(declared.location, "'{}' keeps the assembler name that it was given first", {declared.name});
  } else if (global.is_referenced || global.is_initialized) {
    error(declared.location, "an assembler name must precede the first use of '{}'", {declared.name});
  } else {
    global.symbol = symbol;
  }
}

void Externals::add_inlining(Global& global, const Specifiers& specifiers, const Declared& declared,
                             Role role) const {
  Inlining& inlining = global.inlining;
  inlining.is_forced |= declared.attributes.has(Attributes::always_inline);
  inlining.is_forbidden |= declared.attributes.has(Attributes::noinline);
  inlining.is_welcome |= specifiers.is_inline;
  if (!scopes_.at_file_scope()) return;
  const bool is_extern = specifiers.storage == StorageClass::external;
  inlining.follows_gnu_rules |=
      declared.attributes.has(Attributes::gnu_inline) || shared_.standard.year < 1999;
  inlining.is_exported_by_c99 |= !specifiers.is_inline || is_extern;
  inlining.is_exported_by_gnu |= specifiers.is_inline ? !is_extern : role != Role::declaration;
}

GlobalId Externals::declare_implicitly(const Token& name) {
  if (shared_.standard.year >= 1999) {
    warning(name.location, "implicit declaration of function '{}'", {name.name},
            "implicit-function-declaration");
  }
  GlobalId id = by_name_[name.name];
  if (id == GlobalId::none) {
    auto type = library_function_type(types_, text_of(name.name));
    if (!type) type = types_.function({.result = int_type, .has_prototype = false});
    id = create(name.name, name.name, *type, name.location);
    globals_[id].is_implicit = true;
  }
  bind(name.name, name.location, id);
  return id;
}

GlobalId Externals::declare_library_builtin(const Token& name) {
  if (by_name_[name.name] != GlobalId::none) return by_name_[name.name];
  const std::string_view function = text_of(name.name).substr(builtin_prefix.size());
  const auto type = library_function_type(types_, function);
  return type ? create(name.name, shared_.program.names.intern(function), *type, name.location)
              : GlobalId::none;
}

void Externals::finish_tentative(Global& global) {
  if (types_[global.type].is_array()) {
    warning(global.location, "array '{}' is assumed to have one element", {global.name});
    global.type = types_.array_of(types_.element(global.type), 1);
  } else {
    error(global.location, "'{}' has incomplete type '{}'", {global.name, global.type});
  }
}

void Externals::finish() {
  for (Global& global : globals_) {
    if (global.kind == GlobalKind::object && global.is_defined && !types_[global.type].is_complete) {
      finish_tentative(global);
    } else if (global.linkage == Linkage::internal && global.is_referenced && !global.is_defined) {
      warning(global.location, "'{}' is used but never defined", {global.name});
    }
  }
}

}  // namespace tessera::c
