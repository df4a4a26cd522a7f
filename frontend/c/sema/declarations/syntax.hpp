// The parts of a declaration as the grammar collects them, before they have given a type or an entity.
#pragma once

#include "frontend/c/preprocess/token.hpp"
#include "frontend/c/sema/scopes.hpp"
#include "frontend/c/tree/program.hpp"

namespace tessera::c {

/// The GNU attributes that matter.
struct Attributes {
  enum Flag : std::uint16_t {
    packed = 1 << 0,
    weak = 1 << 1,
    weak_reference = 1 << 2,
    used = 1 << 3,
    gnu_inline = 1 << 4,
    always_inline = 1 << 5,
    returns_twice = 1 << 6,
    transparent_union = 1 << 7,
    noinline = 1 << 8,
    noreturn = 1 << 9,
    present = 1 << 10,  ///< There is some attribute, even if it changes nothing.
  };

  std::uint16_t flags = 0;
  std::uint32_t alignment = 0;
  std::uint32_t vector_size = 0;
  GlobalId cleanup = GlobalId::none;
  Linking linking{};
  const Token* mode = nullptr;

  bool has(Flag flag) const { return (flags & flag) != 0; }

  void add(const Attributes& other) {
    flags |= other.flags;
    alignment = std::max(alignment, other.alignment);
    vector_size = std::max(vector_size, other.vector_size);
    if (other.mode) mode = other.mode;
    if (other.cleanup != GlobalId::none) cleanup = other.cleanup;
    linking.add(other.linking);
  }
};

struct TypeName {
  Type type{};
  ExprId setup = ExprId::none;  ///< Works out the sizes of its variable-length arrays.
  Location location = Location::none;
};

enum class StorageClass : std::uint8_t { none, type_definition, external, lasting, automatic, in_register };

struct Specifiers {
  Location location = Location::none;
  Type type{};                  ///< Until the specifiers end, only that of a typedef name, a tag or `typeof`.
  ExprId setup = ExprId::none;  ///< As in `TypeName`.
  std::uint32_t alignment = 0;  ///< Of `_Alignas`.
  std::uint16_t keywords = 0;   ///< A set of type keywords.
  Qualifiers qualifiers = 0;
  StorageClass storage = StorageClass::none;
  bool has_tag : 1 = false;
  bool is_untagged_record : 1 = false;
  bool is_inferred : 1 = false;  ///< `__auto_type`
  bool is_atomic : 1 = false;
  bool is_inline : 1 = false;
  bool is_thread_local : 1 = false;
  std::optional<bool> is_hidden_by_pragma{};
  Attributes attributes{};
};

/// What a star, brackets or parentheses in a declarator make of a type.
struct Derivation {
  enum class Kind : std::uint8_t { pointer, array, function };

  Kind kind = Kind::pointer;
  Qualifiers qualifiers = 0;
  bool is_atomic : 1 = false;
  bool is_static : 1 = false;       ///< `[static n]`
  bool is_unspecified : 1 = false;  ///< `[*]`, or a function with such a parameter.
  bool has_prototype : 1 = false;
  bool is_variadic : 1 = false;
  Location location = Location::none;
  ExprId expression = ExprId::none;  ///< An array's length; the setup of a function's parameters.
  Attributes attributes{};
  List<LocalId> parameters{};
  List<Binding> bindings{};  ///< What the parameter list declared.
};

struct Declarator {
  Name name = no_name;
  Location location = Location::none;
  /// In the order in which they apply to the type of the specifiers.
  List<Derivation> derivations{};
  ExprId assembler_name = ExprId::none;
  Attributes attributes{};
};

/// A declarator together with its specifiers.
struct Declared {
  Name name = no_name;
  Location location = Location::none;
  Type type{};
  ExprId setup = ExprId::none;
  ExprId assembler_name = ExprId::none;
  Attributes attributes{};
};

/// A declaration while its declarators are read.
struct Declaration {
  Specifiers specifiers{};
  Declarator declarator{};  ///< The current one.
  std::pair<LocalId, GlobalId>
      cleanup{};              ///< Its variable and that one's `cleanup`, until it is initialised.
  List<StmtId> statements{};  ///< What runs when control reaches the declaration.
};

}  // namespace tessera::c
