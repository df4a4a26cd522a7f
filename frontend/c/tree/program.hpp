#pragma once

#include <optional>

#include "frontend/c/tree/image.hpp"
#include "frontend/c/tree/tree.hpp"
#include "frontend/c/types/type_table.hpp"

namespace tessera::c {

enum class GlobalKind : std::uint8_t { object, function, string, label };
enum class Linkage : std::uint8_t { none, internal, external };

/// What a function's declarations say about `inline`.
struct Inlining {
  bool follows_gnu_rules : 1 = false;
  bool is_forced : 1 = false;           ///< `always_inline`
  bool is_forbidden : 1 = false;        ///< `noinline`
  bool is_welcome : 1 = false;          ///< `inline`
  bool is_exported_by_c99 : 1 = false;  ///< Some declaration lacks `inline` or has `extern`.
  bool is_exported_by_gnu : 1 = false;  ///< The definition, or an inline declaration, is not `extern inline`.
  GlobalId private_copy = GlobalId::none;  ///< Stands in for a body that must be inlined.

  bool exports_definition() const { return follows_gnu_rules ? is_exported_by_gnu : is_exported_by_c99; }
};

/// What attributes ask of the linker.
struct Linking {
  static constexpr std::uint16_t last_priority = 65535;

  Name section = no_name;
  Name alias = no_name;                        ///< The symbol that it is another name of.
  std::optional<std::uint16_t> constructor{};  ///< Its priority.
  std::optional<std::uint16_t> destructor{};
  std::optional<bool> is_hidden{};

  void add(const Linking& other) {
    if (other.section != no_name) section = other.section;
    if (other.alias != no_name) alias = other.alias;
    if (other.constructor) constructor = other.constructor;
    if (other.destructor) destructor = other.destructor;
    if (other.is_hidden) is_hidden = other.is_hidden;
  }
};

/// Anything whose address the linker fixes.
struct Global {
  GlobalKind kind = GlobalKind::object;
  Linkage linkage = Linkage::none;
  bool is_defined : 1 = false;
  bool is_initialized : 1 = false;  ///< It has an initialiser or a body.
  bool is_referenced : 1 = false;
  bool is_implicit : 1 = false;  ///< A function that was called, and never declared.
  bool is_kept : 1 = false;      ///< `used`
  bool is_weak : 1 = false;
  bool is_weak_reference : 1 = false;  ///< `weakref`: it stands for `symbol`, which need not exist.
  bool is_thread_local : 1 = false;
  bool returns_twice : 1 = false;
  bool never_returns : 1 = false;
  Name name = no_name;
  Name symbol = no_name;  ///< What the linker calls it, if it has linkage.
  Type type{};
  Type old_style_type{};  ///< The prototype that an old-style definition amounts to.
  Location location = Location::none;
  std::uint32_t requested_alignment = 0;
  Inlining inlining{};
  Linking linking{};
  GlobalId alias_of = GlobalId::none;  ///< The definition that `linking.alias` leads to.
  std::uint64_t initialized_size = 0;  ///< More than its type's if it fills a flexible array member.
  Image image{};

  bool is_read_only() const { return kind == GlobalKind::string || (type.is_const() && !type.is_volatile()); }
  /// Whether its body serves only for inlining, and another unit defines it.
  bool is_inline_only() const {
    return kind == GlobalKind::function && linkage == Linkage::external && !inlining.exports_definition();
  }
};

inline constexpr std::string_view assembly_refusal = "inline assembly is not supported";

struct FunctionDefinition {
  GlobalId global = GlobalId::none;
  Type type{};  ///< With a prototype, even for an old-style definition: how the arguments arrive.
  std::vector<LocalId> parameters{};
  StmtId body = StmtId::none;
  Location closing_brace = Location::none;
  /// Its nodes lie between these. An inline function's stay to the end of the unit; the others' are reused.
  Tree::Mark begin{};
  Tree::Mark end{};
  bool is_inline = false;
  bool calls_returns_twice = false;
  /// System headers hold inline functions with assembly, which is refused only if they are needed.
  Location assembly = Location::none;
};

/// All that is known of a translation unit.
struct Program {
  Program(const ir::DataLayout& layout, Interner& names) : names(names), types(layout, names), globals(1) {}

  Interner& names;
  TypeTable types;
  IdVector<GlobalId, Global> globals;
  Tree tree;
  bool keeps_hints = false;
  bool marks_exact_sums = false;
  bool hides_definitions = false;
};

/// Takes each function as soon as it has been read, unless there has been an error.
class FunctionSink {
 public:
  virtual ~FunctionSink() = default;
  virtual void take(const FunctionDefinition& definition) = 0;
};

}  // namespace tessera::c
