#pragma once

#include <unordered_set>

#include "frontend/c/preprocess/preprocessor.hpp"
#include "frontend/c/sema/analyser.hpp"
#include "frontend/c/sema/declarations/syntax.hpp"

namespace tessera::c {

/// The objects and functions that have linkage: all declarations of one name merge into one `Global`.
class Externals : public Analyser {
 public:
  enum class Role : std::uint8_t { declaration, definition, old_style_definition };

  Externals(SharedState& shared, const Preprocessed& source);

  /// `role` is `definition` for an object only if it has an initialiser.
  GlobalId declare(const Specifiers& specifiers, const Declared& declared, Role role);
  GlobalId declare_implicitly(const Token& name);
  /// The library function that a `__builtin_` name stands for, or none.
  GlobalId declare_library_builtin(const Token& name);

  /// Completes the tentative definitions, and finds what the aliases stand for.
  void finish();

 private:
  GlobalId create(Name name, Name symbol, Type type, Location location);
  void bind(Name name, Location location, GlobalId id);
  Linkage linkage_of(const Specifiers& specifiers, const Declared& declared, const Global* previous) const;
  bool merge(Global& global, const Specifiers& specifiers, const Declared& declared, Role role);
  bool merge_type(Global& global, const Declared& declared, Role role);
  void add_attributes(Global& global, const Declared& declared) const;
  void add_linking(Global& global, const Specifiers& specifiers, const Declared& declared) const;
  Name assembler_name(ExprId string) const;
  void rename(Global& global, const Declared& declared, Name symbol) const;
  void add_inlining(Global& global, const Specifiers& specifiers, const Declared& declared, Role role) const;
  void finish_tentative(Global& global);
  void add_weak_alias(const WeakName& pragma);
  void resolve_aliases();
  void check_alias(const Global& alias) const;

  const Preprocessed& source_;
  std::unordered_set<Name> weak_names_;
  IdVector<Name, GlobalId> by_name_;
};

}  // namespace tessera::c
