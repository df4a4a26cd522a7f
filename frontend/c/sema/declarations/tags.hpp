#pragma once

#include "frontend/c/sema/declarations/specifiers.hpp"

namespace tessera::c {

/// A struct, union or enum specifier while it is read.
struct TagSpecifier {
  const Token* keyword = nullptr;
  Name name = no_name;
  Location location = Location::none;
  Attributes attributes{};
  Type type{};
};

/// Declares and finds the tags of structs, unions and enumerations.
class Tags : public Analyser {
 public:
  Tags(SharedState& shared, SpecifierReader& specifiers) : Analyser(shared), specifiers_(specifiers) {}

  void begin(TagSpecifier& tag, const Token& keyword) {
    tag = {.keyword = &keyword, .location = keyword.location};
  }
  void add_name(TagSpecifier& tag, const Token& name);
  void add_attributes(TagSpecifier& tag, const Attributes& attributes) { tag.attributes.add(attributes); }
  /// Ends a specifier that has no body, if it has a name.
  bool refer(TagSpecifier& tag, const Token& next);
  /// Gives the tag an incomplete type, for its body to complete.
  void open_body(TagSpecifier& tag);
  void add_to(Specifiers& specifiers, const TagSpecifier& tag);

 private:
  Type declare(const TagSpecifier& tag);
  bool require_same_kind(const TagSpecifier& tag, const Binding& previous) const;

  SpecifierReader& specifiers_;
};

}  // namespace tessera::c
