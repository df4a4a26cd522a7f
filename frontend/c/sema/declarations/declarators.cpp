#include "frontend/c/sema/declarations/declarators.hpp"

namespace tessera::c {

Declarator Declarators::parenthesized(const Attributes& attributes, Declarator inner) {
  inner.attributes.add(attributes);
  return inner;
}

Declarator Declarators::pointer_to(const Derivation& pointer, Declarator inner) {
  derive(inner, pointer);
  // The alignment belongs to the pointer type, and the other attributes to what is declared.
  Attributes others = pointer.attributes;
  others.alignment = 0;
  inner.attributes.add(others);
  return inner;
}

void Declarators::begin(Derivation& derivation, const Token& opener) {
  derivation.location = opener.location;
  if (opener.kind == TokenKind::l_bracket) derivation.kind = Derivation::Kind::array;
  if (opener.kind == TokenKind::l_paren) derivation.kind = Derivation::Kind::function;
}

void Declarators::add_word(Derivation& derivation, const Token& word) {
  derivation.qualifiers |= qualifier_of(word.kind);
  derivation.is_atomic |= word.kind == TokenKind::kw_atomic;
  derivation.is_static |= word.kind == TokenKind::kw_static;
  derivation.is_unspecified |= word.kind == TokenKind::star;
}

void Declarators::add_parameter(Derivation& function, const Specifiers& specifiers,
                                const Declarator& declarator) {
  const Declared declared = apply_to_parameter(specifiers, declarator);
  const LocalId parameter =
      tree_.locals.add({.type = declared.type,
                        .name = declared.name,
                        .location = declared.location,
                        .is_register = specifiers.storage == StorageClass::in_register});
  if (declared.name != no_name) declare_name(declared.name, declared.location, parameter);
  parameters_.append(function.parameters, parameter);
  function.has_prototype = true;
  for (const Derivation& derivation : derivations_[declarator.derivations]) {
    function.is_unspecified |= derivation.kind == Derivation::Kind::array && derivation.is_unspecified;
  }
  function.expression = build_.after(function.expression, declared.setup);
}

void Declarators::add_old_style_parameter(Derivation& function, const Token& name) {
  const LocalId parameter =
      tree_.locals.add({.type = int_type, .name = name.name, .location = name.location});
  declare_name(name.name, name.location, parameter);
  parameters_.append(function.parameters, parameter);
}

/// Whether the list is `(void)`.
bool Declarators::check_void_parameter(const Derivation& function, const Local& parameter) const {
  if (!parameter.type.is(void_type) || parameter.name != no_name) return false;
  if (function.parameters.size > 1 || function.is_variadic) {
    error(parameter.location, "'void' must be the only parameter");
  } else if (parameter.type.qualifiers() != 0 || parameter.is_register) {
    error(parameter.location, "'void' as the only parameter cannot be qualified");
  }
  return true;
}

void Declarators::finish_parameters(Derivation& function) {
  if (!function.has_prototype) return;
  for (const LocalId parameter : parameters(function)) {
    if (!check_void_parameter(function, tree_[parameter])) continue;
    function.parameters = {};
    break;
  }
  for (const Binding& binding : scopes_.innermost()) {
    bindings_.append(function.bindings, binding);
    if (binding.space == NameSpace::tag) {
      warning(binding.location, "'{}' is declared inside a parameter list, and is not visible outside it",
              {*binding.as<Type>()});
    }
  }
}

Declared Declarators::apply(const Specifiers& specifiers, const Declarator& declarator, bool is_parameter) {
  Declared declared{declarator.name,  declarator.location,       specifiers.type,
                    specifiers.setup, declarator.assembler_name, specifiers.attributes};
  declared.attributes.add(declarator.attributes);
  if (specifiers.keywords == 0 && shared_.standard.year >= 1999) {
    warning(declared.location, "the type of '{}' defaults to 'int'", {declared.name}, "implicit-int");
  }
  if (specifiers.is_inferred && (is_parameter || !declarator.derivations.empty())) {
    error(declared.location, "'__auto_type' needs a plain identifier with an initializer");
  }

  std::uint32_t remaining = declarator.derivations.size;
  for (const Derivation& derivation : derivations_[declarator.derivations]) {
    const bool is_adjusted = --remaining == 0 && is_parameter;
    if (declared.type.is_error()) break;
    if (derivation.kind == Derivation::Kind::pointer) {
      declared.type = derive_pointer(declared, derivation);
    } else if (derivation.kind == Derivation::Kind::function) {
      declared.type = derive_function(declared, derivation);
    } else if ((derivation.qualifiers != 0 || derivation.is_static) && !is_adjusted) {
      error(derivation.location,
            "'static' and qualifiers may stand only in the first brackets of a parameter");
    } else if (derivation.is_unspecified && !is_parameter) {
      error(derivation.location, "'[*]' may stand only in a prototype");
    } else {
      declared.type = derive_array(declared, derivation);
    }
    limit_complexity(declared.type, derivation.location);
  }
  declared.type = attributes_.resize(declared.type, declared.attributes, declared.location);
  return declared;
}

Type Declarators::derive_pointer(const Declared& declared, const Derivation& pointer) {
  Type type = types_.pointer_to(declared.type);
  if (pointer.is_atomic) type = type.qualified(atomic_qualifier);
  return specifiers_.qualify(type, pointer.qualifiers, pointer.location)
      .aligned(pointer.attributes.alignment);
}

bool Declarators::require_element(const Declared& declared, Location location) const {
  if (!require_complete(declared.type, location, "an array's element")) return false;
  if (types_[declared.type].size % types_.alignment(declared.type) == 0) return true;
  error(location, "the alignment of an array's elements is greater than their size");
  return false;
}

Type Declarators::derive_array(Declared& declared, const Derivation& array) {
  if (!require_element(declared, array.location)) return error_type;
  if (array.is_unspecified) return types_.variable_array_of(declared.type, LocalId::none);
  if (array.expression == ExprId::none) return types_.array_of(declared.type, std::nullopt);

  const ExprId length = conversions_.value(array.expression);
  const auto known = build_.integer_of(length);
  const TypeInfo& element = types_[declared.type];
  if (length == ExprId::invalid) return error_type;
  if (!info_of(length).is_integer()) {
    error(array.location, "the size of array '{}' is not an integer", {declared.name});
  } else if (build_.is_negative(length)) {
    error(array.location, "the size of array '{}' is negative", {declared.name});
  } else if (!known || element.is_variable_length) {
    return derive_variable_array(declared, length);
  } else if (static_cast<std::uint64_t>(*known) >
             types_.greatest_size() / std::max<std::uint64_t>(element.size, 1)) {
    error(array.location, "array '{}' is too large", {declared.name});
  } else {
    return types_.array_of(declared.type, *known);
  }
  return error_type;
}

Type Declarators::derive_variable_array(Declared& declared, ExprId length) {
  const Location location = location_of(length);
  const Type size_type = types_.size_type();
  const LocalId variable = build_.temporary(size_type);
  length = build_.convert(length, size_type);
  const ExprId size =
      build_.binary(ir::Op::mul, size_type, length, build_.size_of(declared.type, location), location);
  declared.setup =
      build_.after(declared.setup, build_.assign(build_.local(variable, location), size, location));
  return types_.variable_array_of(declared.type, variable);
}

Type Declarators::derive_function(const Declared& declared, const Derivation& function) {
  const TypeInfo& result = types_[declared.type];
  if (result.is_array() || result.is_function()) {
    error(function.location, "'{}' is declared as a function that returns {}",
          {declared.name, result.is_array() ? "an array" : "a function"});
    return error_type;
  }
  parameter_types_.clear();
  if (function.has_prototype) {
    for (const LocalId parameter : parameters(function)) {
      parameter_types_.push_back(tree_[parameter].type.plain());
    }
  }
  return types_.function(
      {declared.type.plain(), parameter_types_, function.has_prototype, function.is_variadic});
}

Declared Declarators::apply_to_parameter(const Specifiers& specifiers, const Declarator& declarator) {
  Declared declared = apply(specifiers, declarator, true);
  attributes_.refuse_linking(declared);
  attributes_.ignore_cleanup(declared);
  const bool has_storage =
      specifiers.storage != StorageClass::none && specifiers.storage != StorageClass::in_register;
  if (has_storage || specifiers.is_thread_local) {
    error(declared.location, "parameter '{}' has a storage class", {declared.name});
  }
  if (specifiers.alignment != 0 || declared.attributes.alignment != 0) {
    error(declared.location, "an alignment is specified for parameter '{}'", {declared.name});
  }
  if (types_[declared.type].is_function()) {
    declared.type = types_.pointer_to(declared.type);
  } else if (types_[declared.type].is_array()) {
    const Qualifiers own =
        declarator.derivations.empty() ? 0 : derivations_.back(declarator.derivations).qualifiers;
    declared.type = types_.pointer_to(types_.element(declared.type)).qualified(own);
  }
  return declared;
}

TypeName Declarators::type_name(const Specifiers& specifiers, const Declarator& declarator) {
  if (declarator.name != no_name) {
    error(declarator.location, "unexpected name '{}' in a type", {declarator.name});
  }
  if (specifiers.storage != StorageClass::none || specifiers.is_inline || specifiers.is_inferred) {
    error(specifiers.location, "a type name may hold only type specifiers and qualifiers");
  }
  const Declared declared = apply(specifiers, declarator);
  const std::uint32_t alignment = requested_alignment(specifiers, declared);
  return {alignment != 0 ? declared.type.aligned(alignment) : declared.type, declared.setup,
          specifiers.location};
}

std::uint32_t Declarators::requested_alignment(const Specifiers& specifiers, const Declared& declared) const {
  if (specifiers.alignment != 0 && specifiers.alignment < types_.alignment(declared.type)) {
    error(declared.location, "'_Alignas' cannot reduce the alignment of '{}'", {declared.name});
  }
  return std::max(specifiers.alignment, declared.attributes.alignment);
}

const Derivation* Declarators::parameter_list(const Declarator& declarator) const {
  if (declarator.derivations.empty()) return nullptr;
  const Derivation& last = derivations_.back(declarator.derivations);
  return last.kind == Derivation::Kind::function ? &last : nullptr;
}

void Declarators::forget() {
  derivations_.resize(0);
  parameters_.resize(0);
  bindings_.resize(0);
}

}  // namespace tessera::c
