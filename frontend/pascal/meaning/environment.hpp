#pragma once

#include "frontend/pascal/meaning/scopes.hpp"

namespace tessera::pascal {

/// What has been declared so far.
struct Environment {
  Environment(const ir::DataLayout& layout, Interner& names, bool is_strict)
      : is_strict(is_strict), names(names), types(layout), scopes(names, is_strict) {}

  void require_extensions(const Node& node, std::string_view feature) const {
    if (is_strict) fail(node, "ISO 7185 has no {}", feature);
  }

  Variable* add_variable(const Type* type, Routine& owner, const Token* token) {
    return owner.variables.emplace_back(&variables.emplace_back(Variable{type, &owner, token}));
  }

  bool is_strict;
  Interner& names;
  Types types;
  Scopes scopes;
  std::deque<Constant> constants;
  std::deque<Variable> variables;
  std::deque<Heading> headings;
  std::deque<Routine> routines;
};

// constants.cpp
Constant constant_of(Environment& environment, const Node& node);
/// The values of a `case` label or a variant, which must suit `type`.
Range cases_of(Environment& environment, const Node& node, const Type* type);
/// `taken` leads from the start of each earlier range to its end.
void take_cases(std::map<std::int64_t, std::int64_t>& taken, Range cases, const Node& node);
std::int64_t label_number(const Node& integer);

// type_denoters.cpp
const Type* type_named(Environment& environment, const Node& name);
const Type* type_of(Environment& environment, const Node& node);
void define_types(Environment& environment, const Node& section);

// headings.cpp
/// The bounds of conformant arrays become variables of `owner`.
const Heading* heading_of(Environment& environment, const Node& node, Routine& owner);
bool are_congruous(const Heading& a, const Heading& b);

}  // namespace tessera::pascal
