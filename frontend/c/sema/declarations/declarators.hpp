#pragma once

#include "frontend/c/sema/declarations/specifiers.hpp"
#include "frontend/c/sema/expressions/conversions.hpp"

namespace tessera::c {

/// Collects declarators and their parameter lists, and finds the types that they give.
class Declarators : public Analyser {
 public:
  Declarators(SharedState& shared, AttributeReader& attributes, SpecifierReader& specifiers,
              Conversions& conversions)
      : Analyser(shared), attributes_(attributes), specifiers_(specifiers), conversions_(conversions) {}

  // Collecting

  Declarator named(const Token& name) { return {.name = name.name, .location = name.location}; }
  Declarator unnamed(const Token& next) { return {.location = next.location}; }
  Declarator parenthesized(const Attributes& attributes, Declarator inner);
  Declarator pointer_to(const Derivation& pointer, Declarator inner);
  void derive(Declarator& declarator, const Derivation& suffix) {
    derivations_.prepend(declarator.derivations, suffix);
  }
  void add_attributes(Declarator& declarator, const Attributes& attributes) {
    declarator.attributes.add(attributes);
  }

  /// `opener` is a star, a bracket or a parenthesis.
  void begin(Derivation& derivation, const Token& opener);
  /// A qualifier; in brackets also `static` or a star.
  void add_word(Derivation& derivation, const Token& word);
  void add_derivation_attributes(Derivation& derivation, const Attributes& attributes) {
    derivation.attributes.add(attributes);
  }
  void add_parameter(Derivation& function, const Specifiers& specifiers, const Declarator& declarator);
  void add_old_style_parameter(Derivation& function, const Token& name);
  void add_ellipsis(Derivation& function) { function.is_variadic = true; }
  void finish_parameters(Derivation& function);

  // Applying

  const AttributeReader& attributes() const { return attributes_; }
  Declared apply(const Specifiers& specifiers, const Declarator& declarator) {
    return apply(specifiers, declarator, false);
  }
  /// An array or a function becomes a pointer.
  Declared apply_to_parameter(const Specifiers& specifiers, const Declarator& declarator);
  TypeName type_name(const Specifiers& specifiers, const Declarator& declarator);
  /// What `aligned` and `_Alignas` ask for together, or 0.
  std::uint32_t requested_alignment(const Specifiers& specifiers, const Declared& declared) const;

  /// The parameter list of a declarator that declares a function with one, or null.
  const Derivation* parameter_list(const Declarator& declarator) const;
  auto parameters(const Derivation& function) const { return parameters_[function.parameters]; }
  auto bindings(const Derivation& function) const { return bindings_[function.bindings]; }

  /// Frees the storage of all declarators.
  void forget();

 private:
  Declared apply(const Specifiers& specifiers, const Declarator& declarator, bool is_parameter);
  Type derive_pointer(const Declared& declared, const Derivation& pointer);
  Type derive_array(Declared& declared, const Derivation& array);
  Type derive_variable_array(Declared& declared, ExprId length);
  bool require_element(const Declared& declared, Location location) const;
  Type derive_function(const Declared& declared, const Derivation& function);
  bool check_void_parameter(const Derivation& function, const Local& parameter) const;

  AttributeReader& attributes_;
  SpecifierReader& specifiers_;
  Conversions& conversions_;
  ListPool<Derivation> derivations_;
  ListPool<LocalId> parameters_;
  ListPool<Binding> bindings_;
  std::vector<Type> parameter_types_;
};

}  // namespace tessera::c
