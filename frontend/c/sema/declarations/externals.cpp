#include "frontend/c/sema/declarations/externals.hpp"

#include <algorithm>

#include "frontend/c/sema/builtins/library.hpp"
#include "ir/names.hpp"
#include "support/nesting.hpp"

namespace tessera::c {
namespace {

/// Under the GNU rules, a real definition may follow an `extern inline` one.
bool is_replaceable(const Global& global) {
  return global.inlining.follows_gnu_rules && global.is_inline_only();
}

}  // namespace

Externals::Externals(SharedState& shared, const Preprocessed& source)
    : Analyser(shared), source_(source), by_name_(shared.program.names.size()) {
  for (const WeakName& pragma : source.weak_names) weak_names_.insert(pragma.name);
}

GlobalId Externals::create(Name name, Name symbol, Type type, Location location) {
  const bool is_function = types_[type].is_function();
  return by_name_[name] = globals_.add(
             {.kind = is_function ? GlobalKind::function : GlobalKind::object,
              .linkage = Linkage::external,
              .is_weak = weak_names_.contains(name),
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
  add_linking(global, specifiers, declared);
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
  global.is_kept |= attributes.has(Attributes::used);
  global.never_returns |= attributes.has(Attributes::noreturn) && global.kind == GlobalKind::function;
  global.returns_twice |= attributes.has(Attributes::returns_twice);
  if (attributes.has(Attributes::weak) && global.linkage != Linkage::external) {
    error(declared.location, "weak symbol '{}' must have external linkage", {declared.name});
  }
  if (global.kind == GlobalKind::function)
    global.requested_alignment = std::max(global.requested_alignment, attributes.alignment);
  if (declared.assembler_name != ExprId::none)
    rename(global, declared, assembler_name(declared.assembler_name));
}

void Externals::add_linking(Global& global, const Specifiers& specifiers, const Declared& declared) const {
  const auto refuse = [&](std::string_view format) { error(declared.location, format, {declared.name}); };
  const Linking& asked = declared.attributes.linking;
  Linking& linking = global.linking;
  if (asked.section != no_name && linking.section != no_name && asked.section != linking.section) {
    refuse("the declarations of '{}' disagree on its section");
  }
  linking.add(asked);
  if (!linking.is_hidden) linking.is_hidden = specifiers.is_hidden_by_pragma;
  if (asked.constructor || asked.destructor) {
    global.is_kept = true;
    if (global.kind != GlobalKind::function)
      refuse("'{}' is no function, and cannot be a constructor or a destructor");
  }
  if (!declared.attributes.has(Attributes::weak_reference)) return;
  if (global.linkage != Linkage::internal || linking.alias == no_name) {
    return refuse("weak reference '{}' must be static, and name its target");
  }
  global.is_weak = true;
  global.is_weak_reference = true;
  rename(global, declared, linking.alias);
}

Name Externals::assembler_name(ExprId string) const {
  const std::string_view text = build_.string_of(string)->image.bytes().c_str();
  if (text.empty() || !info_of(string).base.is(char_type)) {
    error(location_of(string), "an assembler name must be a plain string that is not empty");
  }
  return shared_.program.names.intern(text);
}

void Externals::rename(Global& global, const Declared& declared, Name symbol) const {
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

void Externals::add_weak_alias(const WeakName& pragma) {
  if (by_name_[pragma.name] == GlobalId::none) {
    const GlobalId target = by_name_[*pragma.target];
    const GlobalId id = create(pragma.name, pragma.name, globals_[target].type, pragma.location);
    globals_[id].is_thread_local = globals_[target].is_thread_local;
  }
  globals_[by_name_[pragma.name]].linking.alias = *pragma.target;
}

void Externals::resolve_aliases() {
  if (std::ranges::all_of(globals_, [](const Global& global) { return global.linking.alias == no_name; }))
    return;
  std::unordered_map<Name, GlobalId> definitions;
  for (const GlobalId id : by_name_) {
    const Global& global = globals_[id];
    const bool is_defined =
        global.linking.alias != no_name || (global.is_defined && !global.is_inline_only());
    if (is_defined && !global.is_weak_reference) definitions.emplace(global.symbol, id);
  }
  for (Global& alias : globals_) {
    if (alias.linking.alias == no_name) continue;
    alias.alias_of = definitions[alias.linking.alias];
    for (unsigned step = 0; step < Nesting::limit && !alias.is_weak_reference; ++step) {
      const Name next = globals_[alias.alias_of].linking.alias;
      if (next == no_name) break;
      alias.alias_of = definitions[next];
    }
    check_alias(alias);
  }
}

void Externals::check_alias(const Global& alias) const {
  const auto refuse = [&](std::string_view format) {
    error(alias.location, format, {alias.name, alias.linking.alias});
  };
  const Global& target = globals_[alias.alias_of];
  if (alias.is_initialized) return refuse("'{}' is both defined and an alias of '{}'");
  if (alias.is_weak_reference) return;
  if (alias.alias_of == GlobalId::none || target.linking.alias != no_name) {
    refuse("'{}' is an alias of '{}', which this file does not define");
  } else if (target.kind != alias.kind || target.is_thread_local != alias.is_thread_local) {
    refuse("'{}' is an alias of '{}', which is another kind of symbol");
  }
}

void Externals::finish() {
  for (const WeakName& pragma : source_.weak_names) {
    if (pragma.target) add_weak_alias(pragma);
  }
  resolve_aliases();
  for (Global& global : globals_) {
    if (global.linking.alias != no_name) continue;
    if (global.kind == GlobalKind::object && global.is_defined && !types_[global.type].is_complete) {
      finish_tentative(global);
    } else if (global.linkage == Linkage::internal && global.is_referenced && !global.is_defined) {
      warning(global.location, "'{}' is used but never defined", {global.name});
    }
  }
}

}  // namespace tessera::c
