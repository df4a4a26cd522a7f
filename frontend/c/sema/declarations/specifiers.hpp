#pragma once

#include "frontend/c/preprocess/preprocessor.hpp"
#include "frontend/c/sema/declarations/attributes.hpp"

namespace tessera::c {

constexpr Qualifiers qualifier_of(TokenKind kind) {
  if (kind == TokenKind::kw_const) return const_qualifier;
  if (kind == TokenKind::kw_volatile) return volatile_qualifier;
  return kind == TokenKind::kw_restrict ? restrict_qualifier : 0;
}

/// Collects declaration specifiers, and finds the type that they name.
class SpecifierReader : public Analyser {
 public:
  SpecifierReader(SharedState& shared, AttributeReader& attributes, const Preprocessed& source);

  void begin(Specifiers& specifiers, const Token& first);
  void add_keyword(Specifiers& specifiers, const Token& keyword);
  /// Whether the identifier is a specifier, and not the name being declared.
  bool add_identifier(Specifiers& specifiers, const Token& name);
  void add_type(Specifiers& specifiers, const TypeName& name);
  void add_atomic_type(Specifiers& specifiers, const TypeName& name);
  void add_attributes(Specifiers& specifiers, const Attributes& attributes) {
    specifiers.attributes.add(attributes);
  }
  void align_as_type(Specifiers& specifiers, const TypeName& name);
  void align_as(Specifiers& specifiers, ExprId alignment);
  void finish(Specifiers& specifiers);
  /// For a declaration that starts with its declarator.
  void assume_int(Declaration& declaration, const Token& first);

  Type qualify(Type type, Qualifiers qualifiers, Location location) const;

 private:
  void predeclare(std::string_view name, Type type);
  void add_storage(Specifiers& specifiers, StorageClass storage, const Token& keyword) const;
  void add_type_keyword(Specifiers& specifiers, std::uint16_t bit, const Token& keyword) const;
  Type type_of_keywords(const Specifiers& specifiers);

  AttributeReader& attributes_;
  const Preprocessed& source_;
};

}  // namespace tessera::c
