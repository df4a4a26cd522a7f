#pragma once

#include "frontend/c/sema/analyser.hpp"
#include "frontend/c/sema/declarations/syntax.hpp"

namespace tessera::c {

/// The objects and functions that have linkage: all declarations of one name merge into one `Global`.
class Externals : public Analyser {
 public:
  enum class Role : std::uint8_t { declaration, definition, old_style_definition };

  explicit Externals(SharedState& shared) : Analyser(shared), by_name_(shared.program.names.size()) {}

  /// `role` is `definition` for an object only if it has an initialiser.
  GlobalId declare(const Specifiers& specifiers, const Declared& declared, Role role);
  GlobalId declare_implicitly(const Token& name);
  /// The library function that a `__builtin_` name stands for, or none.
  GlobalId declare_library_builtin(const Token& name);

  /// Completes the tentative definitions.
  void finish();

 private:
  GlobalId create(Name name, Name symbol, Type type, Location location);
  void bind(Name name, Location location, GlobalId id);
  Linkage linkage_of(const Specifiers& specifiers, const Declared& declared, const Global* previous) const;
  bool merge(Global& global, const Specifiers& specifiers, const Declared& declared, Role role);
  bool merge_type(Global& global, const Declared& declared, Role role);
  void add_attributes(Global& global, const Declared& declared) const;
  Name assembler_name(ExprId string) const;
  void rename(Global& global, const Declared& declared) const;
  void add_inlining(Global& global, const Specifiers& specifiers, const Declared& declared, Role role) const;
  void finish_tentative(Global& global);

  IdVector<Name, GlobalId> by_name_;
};

}  // namespace tessera::c
