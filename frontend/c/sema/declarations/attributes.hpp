#pragma once

#include "frontend/c/sema/analyser.hpp"
#include "frontend/c/sema/declarations/syntax.hpp"

namespace tessera::c {

/// What `__has_attribute` answers.
bool supports_attribute(std::string_view name);

/// Reads GNU attributes. One that changes meaning is honoured or refused, never ignored.
class AttributeReader : public Analyser {
 public:
  using Analyser::Analyser;

  /// Whether the next token names an attribute whose argument is an expression.
  bool takes_expression(const Token* next) const;
  /// `argument` is none if there is none.
  void add_with_expression(Attributes& attributes, const Token& name, ExprId argument);
  /// Any other attribute. Its arguments, if it has any, follow `name`.
  void add(Attributes& attributes, const Token& name);

  /// Reports the attributes that only a function or a static object can have.
  void refuse_linking(const Declared& declared) const;
  /// Like gcc, warns of a `cleanup` on anything but an automatic variable.
  void ignore_cleanup(const Declared& declared) const;

  /// The value of an alignment's expression, or 0.
  std::uint32_t alignment_of(ExprId argument) const;
  /// The type as `mode` and `vector_size` change it.
  Type resize(Type type, const Attributes& attributes, Location location) {
    return attributes.mode || attributes.vector_size != 0 ? apply_sizes(type, attributes, location) : type;
  }

 private:
  std::string_view bare(const Token& word) const;
  Name string_argument(const Token& name, ExprId argument) const;
  std::uint16_t priority_of(ExprId argument) const;
  GlobalId function_argument(const Token& name, ExprId argument) const;
  void check_optimisation(const Token& name) const;
  void add_visibility(Attributes& attributes, const Token& argument);
  Type apply_sizes(Type type, const Attributes& attributes, Location location);
  Type apply_mode(Type type, const Token& mode);
};

}  // namespace tessera::c
